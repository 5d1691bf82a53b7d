import { numberAnswers } from '../../analysis/runs/number-answers';
import { inFixedOrder, type RunTrace } from '../../analysis/runs/run-trace';
import { nameOf } from '../../core/gates/gate';
import { resultOf } from '../../core/gates/trace-gates';
import { groupBy } from '../../core/text/group-by';
import type { GateResult, GateStatus } from '../../protocol/gates';
import { isJudgedWrong, type Sample } from '../../protocol/runs';
import { leadByScore, type Candidate } from './choose';

export interface Entrant extends Candidate {
  readonly trace: RunTrace;
  readonly isRejected: boolean;
}

/** The samples of one problem, ready to be chosen from. */
export interface Field {
  readonly problem: string | null;
  /** The best by score first, and equals in an order that the file's does not affect. */
  readonly entrants: readonly Entrant[];
  readonly gates: readonly GateResult[];
}

export function fieldsOf(traces: readonly RunTrace[]): Field[] {
  return [...groupBy(traces, ({ problemKey }) => problemKey).values()].map(fieldOf);
}

export function accepted<E extends Entrant>(entrants: readonly E[]): E[] {
  return entrants.filter(({ isRejected }) => !isRejected);
}

/** An open task has no answer to extract, so only a sample that was cut off stays out, and only if another was not. */
export function contendersOf({ entrants }: Field): Entrant[] {
  const all = accepted(entrants);
  const finished = all.filter(({ trace }) => trace.sample.outcome !== 'cut-off');
  return finished.length > 0 ? finished : all;
}

function fieldOf(traces: readonly RunTrace[]): Field {
  const problem = traces[0]?.problem ?? null;
  const gates = groupGates(traces);
  const isGroupRejected = gates.some(({ status }) => status !== 'passed');
  const numbers = numberAnswers(
    traces.flatMap(({ fullAnswer }) => fullAnswer ?? []),
    problem,
  );
  const entrants = traces.map((trace) => ({
    trace,
    answer: trace.fullAnswer === null ? null : (numbers.get(trace.fullAnswer) ?? null),
    score: trace.sample.score,
    scores: trace.scores,
    ruling: rulingOn(trace.sample),
    confidence: trace.confidence,
    isRejected: isGroupRejected || !passesOwnGates(trace),
  }));
  entrants.sort((a, b) => leadByScore(b, a) || inFixedOrder(a.trace, b.trace));
  return { problem, entrants, gates };
}

function rulingOn(sample: Sample): Candidate['ruling'] {
  if (sample.severity === 'error' || isJudgedWrong(sample)) return 'wrong';
  return sample.decidedBy === 'judge' ? 'passed' : null;
}

/** What the gates with the scope `group` say of one problem's samples. */
function groupGates(traces: readonly RunTrace[]): GateResult[] {
  const gates = [...new Set(traces.flatMap((trace) => trace.gates))].filter(({ scope }) => scope === 'group');
  return [...new Map(gates.map((gate) => [nameOf(gate), gate]))].map(([name, gate]) => {
    const results = traces.flatMap(({ sample }) => sample.gates.filter((result) => result.name === name));
    const count = (status: GateStatus): number => results.filter((result) => result.status === status).length;
    const suffices = (samples: number): boolean => samples / results.length >= (gate.share ?? 1);
    if (suffices(count('passed'))) return resultOf(gate, 'passed', null);
    const needed = gate.share === undefined ? 'all' : `${Number((100 * gate.share).toFixed(1))}%`;
    const tally = `It is met by ${count('passed')} of ${results.length} samples, and ${needed} must meet it.`;
    return suffices(count('passed') + count('not-evaluated'))
      ? resultOf(gate, 'not-evaluated', `${tally} On ${count('not-evaluated')} it could not be evaluated.`)
      : resultOf(gate, 'failed', tally);
  });
}

function passesOwnGates({ sample }: RunTrace): boolean {
  return sample.gates.every(({ scope, status }) => scope === 'group' || status === 'passed');
}
