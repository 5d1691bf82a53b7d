import type { Consultation } from '../../models/judges/calls/consultation';
import { gateQuestion, matchQuestion, type Preference } from '../../models/judges/contest';
import type { CallEstimate } from '../../protocol/critique';
import type { GateResult } from '../../protocol/gates';
import type { TaskKind } from '../../protocol/ranking';
import { nameOf, type QuestionGate } from '../../core/gates/gate';
import { resultOf } from '../../core/gates/trace-gates';
import { fieldsOf } from './field';
import { contendersOf, type Ballot, type Grounds } from './knockout';
import type { RunTrace } from '../../analysis/runs/run-trace';
import { reasonOf } from '../../core/errors';
import type { Reasoning } from '../../core/trace/trace';

export interface MatchRules {
  readonly task: TaskKind;
  /** For each match. Each takes two calls. */
  readonly votes: number;
}

/** A judge, with the text of the traces that it may be asked about. */
export interface Bench {
  readonly consultation: Consultation;
  /** Throws if the trace can no longer be read. */
  readonly textOf: (trace: RunTrace) => Reasoning;
  readonly onFailure: (trace: RunTrace, cause: string) => void;
}

const NOT_ASKED = 'The judge was not asked, as another gate rejects the trace.';

/** `rules` is null without a knockout. The most is when every question is answered with yes. */
export function estimateCalls(traces: readonly RunTrace[], rules: MatchRules | null): CallEstimate {
  const questions = traces.reduce((sum, trace) => sum + questionsFor(trace).length, 0);
  if (rules === null) return { fewest: questions, most: questions };
  const callsFor = (all: readonly RunTrace[]): number =>
    fieldsOf(all).reduce((sum, field) => sum + Math.max(0, contendersOf(field).length - 1), 0) *
    2 *
    rules.votes;
  const passing = traces.map((trace) =>
    withResults(
      trace,
      questionsFor(trace).map((gate) => resultOf(gate, 'passed', null)),
    ),
  );
  return { fewest: questions + callsFor(traces), most: questions + callsFor(passing) };
}

export async function answerGates(trace: RunTrace, bench: Bench): Promise<RunTrace> {
  const asked = questionsFor(trace);
  const results = trace.gates
    .flatMap((gate) => (gate.kind === 'question' ? gate : []))
    .map(async (gate) => {
      if (!asked.includes(gate)) return resultOf(gate, 'not-evaluated', NOT_ASKED);
      try {
        const { passes, reason } = (
          await bench.consultation.ask(gateQuestion(bench.textOf(trace), gate.question))
        ).value;
        if (passes) return resultOf(gate, 'passed', null);
        const [status, verdict] =
          passes === null ? (['not-evaluated', 'cannot tell'] as const) : (['failed', 'says no'] as const);
        return resultOf(gate, status, `The judge ${verdict}. ${reason}`.trim());
      } catch (error) {
        return resultOf(gate, 'not-evaluated', failureOf(error, trace, bench));
      }
    });
  return withResults(trace, await Promise.all(results));
}

/** A vote counts only if both of its orders were answered, or a judge's taste for one side would decide. */
export async function judgeMatch(
  sides: readonly [RunTrace, RunTrace],
  { task, votes }: MatchRules,
  bench: Bench,
): Promise<Ballot> {
  const ask = async (vote: number, first: 0 | 1): Promise<Preference & { side: number }> => {
    const [higher, lower] = [bench.textOf(sides[0]), bench.textOf(sides[1])];
    const question =
      first === 0 ? matchQuestion(higher, higher, lower, task) : matchQuestion(higher, lower, higher, task);
    const { value } = await bench.consultation.ask(question, vote);
    return { ...value, side: value.winner === 'A' ? first : 1 - first };
  };
  const rounds = await Promise.all(
    Array.from({ length: votes }, (_, vote) => Promise.allSettled([ask(vote, 0), ask(vote, 1)])),
  );
  const cast = rounds.flatMap(([straight, swapped]) =>
    straight.status === 'fulfilled' && swapped.status === 'fulfilled' ? [straight.value, swapped.value] : [],
  );
  const failed = rounds.flat().find((call) => call.status === 'rejected');
  const votesFor = (side: number): Preference[] => cast.filter((vote) => vote.side === side);
  const groundsOf = ([vote]: readonly Preference[]): Grounds | null =>
    vote ? { basis: vote.basis, reason: vote.reason } : null;
  return {
    votes: [votesFor(0).length, votesFor(1).length],
    grounds: [groundsOf(votesFor(0)), groundsOf(votesFor(1))],
    failure: failed ? failureOf(failed.reason, sides[0], bench) : null,
  };
}

/** A trace that a built-in gate rejects is worth no call, unless its answer counts towards its group's. */
function questionsFor({ gates, sample }: RunTrace): QuestionGate[] {
  const questions = gates.flatMap((gate) => (gate.kind === 'question' ? gate : []));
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

function failureOf(error: unknown, trace: RunTrace, { consultation, onFailure }: Bench): string {
  consultation.signal.throwIfAborted();
  onFailure(trace, reasonOf(error));
  return reasonOf(error);
}
