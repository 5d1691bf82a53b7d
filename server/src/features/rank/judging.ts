import { reasoningOf } from '../../analysis/examine';
import type { Job, Source } from '../../analysis/job';
import { readSafely } from '../../analysis/read';
import type { RunTrace } from '../../analysis/runs/run-trace';
import { CHANGED } from '../../analysis/target';
import { reasonOf } from '../../core/errors';
import { nameOf, type QuestionGate } from '../../core/gates/gate';
import { resultOf } from '../../core/gates/trace-gates';
import { sum } from '../../core/statistics/statistics';
import { stepHashesOf } from '../../core/trace/identity';
import type { Reasoning } from '../../core/trace/trace';
import type { SourceRecord } from '../../formats/record';
import type { Consultation } from '../../models/judges/calls/consultation';
import { gateQuestion } from '../../models/judges/contest';
import type { CallEstimate } from '../../protocol/critique';
import type { GateResult } from '../../protocol/gates';
import type { TaskKind } from '../../protocol/ranking';
import { contendersOf, fieldsOf } from './field';

/** A judge, with the text of the traces that it may be asked about. */
export interface Bench {
  readonly consultation: Consultation;
  readonly task: TaskKind;
  /** For each match. Each takes two calls. */
  readonly votes: number;
  /** Throws if the trace can no longer be read. */
  readonly textOf: (trace: RunTrace) => Reasoning;
  readonly onFailure: (trace: RunTrace, cause: string) => void;
}

const NOT_ASKED = 'The judge was not asked, as another gate rejects the trace.';

/** `votes` is 0 without a knockout. The most is when every question is answered with yes. */
export function estimateCalls(traces: readonly RunTrace[], votes: number): CallEstimate {
  const questions = sum(traces.map((trace) => questionsFor(trace).length));
  if (votes === 0) return { fewest: questions, most: questions };
  const callsFor = (all: readonly RunTrace[]): number =>
    2 * votes * sum(fieldsOf(all).map((field) => Math.max(0, contendersOf(field).length - 1)));
  const passed = (gate: QuestionGate): GateResult => resultOf(gate, 'passed', null);
  const passing = traces.map((trace) => withResults(trace, questionsFor(trace).map(passed)));
  return { fewest: questions + callsFor(traces), most: questions + callsFor(passing) };
}

/** For a judge, who never gets a reference. No record is parsed until it is asked for. */
export async function textsOf(sources: AsyncIterable<Source>): Promise<Bench['textOf']> {
  const byPlace = new Map<string, [SourceRecord, Job]>();
  for await (const { job, records } of sources)
    for await (const record of records()) byPlace.set(`${record.index} ${job.name}`, [record, job]);
  return ({ sample: { file, place }, stepHashes }) => {
    const found = byPlace.get(`${place.record} ${file}`);
    const trace = found && readSafely(...found).traces[place.trace];
    if (!trace || stepHashesOf(trace).join() !== stepHashes.join()) throw new Error(CHANGED);
    return reasoningOf(trace);
  };
}

export async function answerGates(trace: RunTrace, bench: Bench): Promise<RunTrace> {
  const asked = questionsFor(trace);
  const answer = async (gate: QuestionGate): Promise<GateResult> => {
    if (!asked.includes(gate)) return resultOf(gate, 'not-evaluated', NOT_ASKED);
    try {
      const { value } = await bench.consultation.ask(gateQuestion(bench.textOf(trace), gate.question));
      if (value.passes) return resultOf(gate, 'passed', null);
      return value.passes === null
        ? resultOf(gate, 'not-evaluated', `The judge cannot tell. ${value.reason}`.trim())
        : resultOf(gate, 'failed', `The judge says no. ${value.reason}`.trim());
    } catch (error) {
      return resultOf(gate, 'not-evaluated', failureOf(error, trace, bench));
    }
  };
  const questions = trace.gates.filter((gate) => gate.kind === 'question');
  return withResults(trace, await Promise.all(questions.map(answer)));
}

/** A trace that a built-in gate rejects is worth no call, unless its answer counts towards its group's. */
function questionsFor({ gates, sample }: RunTrace): QuestionGate[] {
  const questions = gates.filter((gate) => gate.kind === 'question');
  const isQuestion = new Set(questions.map(nameOf));
  const isRejected = sample.gates.some(
    ({ name, scope, status }) => scope === 'trace' && status !== 'passed' && !isQuestion.has(name),
  );
  return questions.filter(({ scope }) => scope === 'group' || !isRejected);
}

function withResults(trace: RunTrace, results: readonly GateResult[]): RunTrace {
  const gates = trace.sample.gates.map((old) => results.find(({ name }) => name === old.name) ?? old);
  return { ...trace, sample: { ...trace.sample, gates } };
}

export function failureOf(error: unknown, trace: RunTrace, { consultation, onFailure }: Bench): string {
  consultation.signal.throwIfAborted();
  onFailure(trace, reasonOf(error));
  return reasonOf(error);
}
