import { compareAnswers } from '../../core/maths/answers/compare';
import type { Pair } from '../../protocol/comparison';
import { groupBy } from '../../core/text/group-by';
import type { RunTrace } from '../../analysis/runs/run-trace';

export interface Sides {
  readonly old: readonly RunTrace[];
  readonly new: readonly RunTrace[];
}

/** Traces that answer the same problem in two runs. Neither side is empty. */
export interface Joined extends Sides {
  readonly joinedBy: Pair['joinedBy'];
}

interface Rule {
  readonly joinedBy: Pair['joinedBy'];
  /** Null if the rule does not apply to the trace. */
  readonly keyOf: (trace: RunTrace) => string | null;
  readonly allows?: (sides: Sides) => boolean;
}

/**
 * Each rule gets what those before it left. An id alone comes last: ids are often row numbers, and then the
 * problem turns up under another one.
 */
const RULES: readonly Rule[] = [
  { joinedBy: 'id', keyOf: (trace) => keyFrom(trace.givenId, trace.field, trace.textKey) },
  { joinedBy: 'problem', keyOf: (trace) => keyFrom(statedProblem(trace), trace.field) },
  { joinedBy: 'problem', keyOf: statedProblem },
  // The examples that come before the problem may be what changed.
  {
    joinedBy: 'problem',
    keyOf: (trace) => keyFrom(trace.problem && trace.textKey, trace.field),
    allows: mayBeReworded,
  },
  { joinedBy: 'id', keyOf: (trace) => keyFrom(trace.givenId, trace.field), allows: mayBeReworded },
];

export function joinRuns(runs: Sides): { joined: Joined[]; left: Sides } {
  const joined: Joined[] = [];
  let left = runs;
  for (const { joinedBy, keyOf, allows = (): boolean => true } of RULES) {
    const olds = groupBy(left.old, keyOf);
    const taken = new Set<RunTrace>();
    for (const [key, news] of groupBy(left.new, keyOf)) {
      const sides = { old: olds.get(key) ?? [], new: news };
      if (key === null || sides.old.length === 0 || !allows(sides)) continue;
      joined.push({ ...sides, joinedBy });
      for (const trace of [...sides.old, ...news]) taken.add(trace);
    }
    const isFree = (trace: RunTrace): boolean => !taken.has(trace);
    left = { old: left.old.filter(isFree), new: left.new.filter(isFree) };
  }
  return { joined, left };
}

/** Says why a trace found no partner in the other run. */
export function reasonsAgainst(other: readonly RunTrace[]): (trace: RunTrace) => string {
  const ids = new Set(other.flatMap(({ givenId }) => givenId ?? []));
  const problems = new Set(other.map(({ problemKey }) => problemKey));
  const texts = new Set(other.map(({ textKey }) => textKey));
  return ({ givenId, problem, problemKey, textKey }) => {
    const keys = [...(givenId === null ? [] : ['id']), ...(problem === null ? [] : ['problem'])];
    if (keys.length === 0) return 'It has neither an id nor a problem to be joined by.';
    if (problems.has(problemKey)) return "The other run's samples of its problem have partners of their own.";
    if (texts.has(textKey)) return 'In the other run, its problem follows other passages or turns.';
    if (givenId !== null && ids.has(givenId)) return 'In the other run, its id belongs to another problem.';
    return `The other run has no trace with its ${keys.join(' or ')}.`;
  };
}

/** A new prompt changes a problem's text, but not its right answer. */
function mayBeReworded(sides: Sides): boolean {
  const isOneProblem = (traces: readonly RunTrace[]): boolean =>
    traces.every(({ problemKey }) => problemKey === traces[0]?.problemKey);
  if (!isOneProblem(sides.old) || !isOneProblem(sides.new)) return false;
  const [before, after] = [referenceOf(sides.old), referenceOf(sides.new)];
  return before === null || after === null || compareAnswers(before, after) === 'same';
}

export function referenceOf(traces: readonly RunTrace[]): string | null {
  return traces.find(({ sample }) => sample.reference !== null)?.sample.reference ?? null;
}

function statedProblem({ problem, problemKey }: RunTrace): string | null {
  return problem === null ? null : problemKey;
}

function keyFrom(needed: string | null, ...more: (string | null)[]): string | null {
  return needed === null ? null : JSON.stringify([needed, ...more]);
}
