import type { RunPlace } from '../../protocol/credit';
import type { Outcome, Range } from '../../protocol/report';

/** One sample of a problem, as far as credit needs it. */
export interface Run {
  readonly place: RunPlace;
  /** All that the model was given before its first step: any system prompt, passages and turns, and the problem. */
  readonly prompt: readonly string[];
  readonly steps: readonly RunStep[];
  readonly answer: string | null;
  readonly outcome: Outcome;
  /** The file has a reference or a grade for it. */
  readonly isGradable: boolean;
  /** Names the tree that its file holds it in; null for a loose sample. */
  readonly tree: string | null;
}

export interface RunStep {
  readonly text: string;
  /** What the model was shown since the step before, such as a tool's result. */
  readonly seen: string;
  readonly range: Range;
}

/** The runs that share their steps up to a point. The root stands for the bare problem. */
export interface Branch {
  readonly parent: Branch | null;
  /** The index of its last step; −1 for the root. */
  readonly step: number;
  readonly runs: Run[];
  /** The most taken first. */
  readonly children: Branch[];
  right: number;
  /** The runs whose outcome is known. */
  count: number;
}

export interface Tree {
  readonly root: Branch;
  /** For each run, the branch of each of its steps. */
  readonly paths: ReadonlyMap<Run, readonly Branch[]>;
  /** 1 for a right answer and 0 for any other end. A run whose outcome is unknown has none. */
  readonly rewards: ReadonlyMap<Run, number>;
}

export function mergeRuns(runs: readonly Run[]): Tree {
  const root = emptyBranch(null);
  const paths = new Map<Run, Branch[]>();
  const rewards = rewardsOf(runs);
  const children = new Map<Branch, Map<string, Branch>>();
  for (const run of runs) {
    let at = root;
    const path = run.steps.map((step) => {
      const byKey = children.get(at) ?? new Map<string, Branch>();
      const key = keyOf(step);
      const child = byKey.get(key) ?? emptyBranch(at);
      if (child.runs.length === 0) at.children.push(child);
      children.set(at, byKey.set(key, child));
      return (at = child);
    });
    paths.set(run, path);
    for (const branch of [root, ...path]) {
      branch.runs.push(run);
      branch.right += rewards.get(run) ?? 0;
      branch.count += Number(rewards.has(run));
    }
  }
  for (const parent of children.keys()) parent.children.sort((a, b) => b.runs.length - a.runs.length);
  return { root, paths, rewards };
}

/** The root, then depth first. Traces can be thousands of steps long, so it does not recurse. */
export function* branchesOf(root: Branch): Generator<Branch> {
  const waiting = [root];
  for (let branch = waiting.pop(); branch; branch = waiting.pop()) {
    yield branch;
    for (const child of branch.children.toReversed()) waiting.push(child);
  }
}

/** The first run that takes a branch, and its words for that step. */
export function firstTaker({ runs: [run], step }: Branch): RunStep & { readonly run: Run } {
  const taken = run?.steps[step];
  if (!run || !taken) throw new RangeError('The root has no step.');
  return { ...taken, run };
}

/** Where nothing can be graded, a run that was cut off is no worse than its siblings. */
function rewardsOf(runs: readonly Run[]): Map<Run, number> {
  const known = runs.some(({ isGradable }) => isGradable)
    ? runs.filter((run) => run.outcome !== 'unknown')
    : [];
  return new Map(known.map((run) => [run, Number(run.outcome === 'correct')]));
}

function keyOf({ seen, text }: RunStep): string {
  return JSON.stringify([seen, text].map((part) => part.trim().replace(/\s+/g, ' ')));
}

function emptyBranch(parent: Branch | null): Branch {
  return { parent, step: parent ? parent.step + 1 : -1, runs: [], children: [], right: 0, count: 0 };
}
