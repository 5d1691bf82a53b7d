import { compareAnswers } from '../../core/maths/answers/compare';
import type { Pair } from '../../protocol/comparison';
import { groupBy } from '../../core/text/group-by';
import type { RunTrace } from '../../analysis/runs/run-trace';
import type { Sides } from './sides';
import { underOtherTemplates } from './templates';

/** Traces that answer the same problem in two runs. Neither side is empty. */
export interface Joined extends Sides {
  readonly joinedBy: Pair['joinedBy'];
}

interface Rule {
  readonly joinedBy: Pair['joinedBy'];
  /** Given the traces that are left, and all. */
  readonly candidates: (left: Sides, runs: Sides) => Sides[];
  readonly allows?: (sides: Sides) => boolean;
}

const sharingId = sharing((trace) => keyFrom(trace.givenId, trace.field));

/** Each rule gets what those before it left. */
const BY_TASK: readonly Rule[] = [
  {
    joinedBy: 'task',
    candidates: sharing((trace) => keyFrom(trace.taskId, trace.problemKey)),
    allows: mayBeReworded,
  },
  { joinedBy: 'task', candidates: sharing((trace) => keyFrom(trace.taskId)), allows: mayBeReworded },
];

/** An id alone comes late: ids are often row numbers, and then the problem turns up under another one. */
const BY_PROBLEM: readonly Rule[] = [
  { joinedBy: 'id', candidates: sharing((trace) => keyFrom(trace.givenId, trace.field, trace.textKey)) },
  { joinedBy: 'problem', candidates: sharing((trace) => keyFrom(statedProblem(trace), trace.field)) },
  { joinedBy: 'problem', candidates: sharing(statedProblem) },
  // The examples that come before the problem may be what changed.
  {
    joinedBy: 'problem',
    candidates: sharing((trace) => keyFrom(trace.problem && trace.textKey, trace.field)),
    allows: mayBeReworded,
  },
  {
    joinedBy: 'id',
    candidates: (left, runs) => underOtherTemplates('before')(left, runs).flatMap(sharingId),
    allows: mayBeReworded,
  },
  { joinedBy: 'problem', candidates: underOtherTemplates('before'), allows: mayBeReworded },
  {
    joinedBy: 'id',
    candidates: sharingId,
    allows: mayBeReworded,
  },
  { joinedBy: 'problem', candidates: underOtherTemplates('after'), allows: mayBeReworded },
];

export function joinRuns(runs: Sides): { joined: Joined[]; left: Sides } {
  const joined: Joined[] = [];
  const taken = new Set<RunTrace>();
  const left = (isOpen: (trace: RunTrace) => boolean = () => true): Sides => {
    const isFree = (trace: RunTrace): boolean => !taken.has(trace) && isOpen(trace);
    return { old: runs.old.filter(isFree), new: runs.new.filter(isFree) };
  };
  const apply = (rules: readonly Rule[], isOpen: (trace: RunTrace) => boolean): void => {
    for (const { joinedBy, candidates, allows = (): boolean => true } of rules) {
      for (const sides of candidates(
        left((trace) => !trace.isReplay && isOpen(trace)),
        runs,
      ).filter(allows)) {
        joined.push({ ...sides, joinedBy });
        for (const trace of [...sides.old, ...sides.new]) taken.add(trace);
      }
    }
  };
  apply(BY_TASK, ({ taskId }) => taskId !== undefined);
  // Runs that share tasks name them alike, so two other tasks are not one, however alike they open.
  const sharesTasks = joined.length > 0;
  apply(BY_PROBLEM, ({ taskId }) => taskId === undefined || !sharesTasks);
  return { joined, left: left() };
}

/** Says why a trace found no partner in the other run. */
export function reasonsAgainst(other: readonly RunTrace[]): (trace: RunTrace) => string {
  const ids = new Set(other.flatMap(({ givenId }) => givenId ?? []));
  const problems = new Set(other.map(({ problemKey }) => problemKey));
  const texts = new Set(other.map(({ textKey }) => textKey));
  const tasks = new Set(other.flatMap(({ taskId }) => taskId ?? []));
  const replayed = new Set(other.flatMap(({ isReplay, problemKey }) => (isReplay ? problemKey : [])));
  return ({ givenId, problem, problemKey, textKey, taskId, isReplay }) => {
    if (isReplay) return 'It is one step that was sampled again, and no whole run.';
    if (replayed.has(problemKey)) return 'The other run has only one step of it, sampled again.';
    if (taskId !== undefined && tasks.size > 0)
      return tasks.has(taskId)
        ? "In the other run, its task's id belongs to another task."
        : 'The other run lacks its task.';
    const keys = [...(givenId === null ? [] : ['id']), ...(problem === null ? [] : ['problem'])];
    if (keys.length === 0) return 'It has neither an id nor a problem to be joined by.';
    if (problems.has(problemKey)) return "The other run's samples of its problem have partners of their own.";
    if (texts.has(textKey)) return 'In the other run, its problem follows other passages or turns.';
    if (givenId !== null && ids.has(givenId)) return 'In the other run, its id belongs to another problem.';
    return `The other run has no trace with its ${keys.join(' or ')}.`;
  };
}

/** The key is null for a trace to which the rule does not apply. */
function sharing(keyOf: (trace: RunTrace) => string | null): (left: Sides) => Sides[] {
  return (left) => {
    const olds = groupBy(left.old, keyOf);
    return [...groupBy(left.new, keyOf)].flatMap(([key, news]) => {
      const old = key === null ? undefined : olds.get(key);
      return old ? { old, new: news } : [];
    });
  };
}

/** A new prompt changes a problem's text, but not its right answer. */
function mayBeReworded(sides: Sides): boolean {
  const isOneProblem = (traces: readonly RunTrace[]): boolean =>
    traces.every(({ problemKey }) => problemKey === traces[0]?.problemKey);
  if (!isOneProblem(sides.old) || !isOneProblem(sides.new)) return false;
  const [ours, theirs] = [sides.old[0]?.taskScope, sides.new[0]?.taskScope];
  if (ours !== undefined && theirs !== undefined && ours !== theirs) return false;
  const [before, after] = [referenceOf(sides.old), referenceOf(sides.new)];
  return before === null || after === null || compareAnswers(before, after) === 'same';
}

export function referenceOf(traces: readonly RunTrace[]): string | null {
  return traces.find(({ sample }) => sample.reference !== null)?.sample.reference ?? null;
}

function statedProblem({ problem, problemKey }: RunTrace): string | null {
  return problem === null ? null : problemKey;
}

function keyFrom(needed: string | null = null, ...more: (string | null)[]): string | null {
  return needed === null ? null : JSON.stringify([needed, ...more]);
}
