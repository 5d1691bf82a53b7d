import type { GateResult } from '../../protocol/gates';
import { groupBy } from '../../core/text/group-by';
import { groupGates, passesOwnGates } from './group-gates';
import { inFixedOrder, type RunTrace } from '../../analysis/runs/run-trace';
import { numberAnswers } from './answers';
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
    confidence: trace.confidence,
    isRejected: isGroupRejected || !passesOwnGates(trace),
  }));
  entrants.sort((a, b) => leadByScore(b, a) || inFixedOrder(a.trace, b.trace));
  return { problem, entrants, gates };
}
