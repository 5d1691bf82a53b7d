import type {
  CreditNode,
  CreditTree,
  GroupCredit,
  LeafAdvantage,
  PreferencePair,
  StepCredit,
  TraceCredit,
} from '../../protocol/credit';
import { successRate } from '../../core/statistics/success-rate';
import { findFork, forkSummary } from './fork';
import { leafAdvantages } from './leaf-advantage';
import { siblingPairs } from './pairs';
import { branchesOf, firstTaker, mergeRuns, type Branch, type Run, type Tree } from './tree';

/** What the outcomes of one problem's runs say about their steps. */
export class ProblemCredit {
  readonly group: GroupCredit;
  readonly #tree: Tree;
  readonly #advantages: ReadonlyMap<Run, LeafAdvantage>;
  readonly #fork: Branch | undefined;

  constructor(problem: string | null, runs: readonly Run[]) {
    this.#tree = mergeRuns(runs);
    this.#advantages = leafAdvantages(this.#tree);
    const { root } = this.#tree;
    const { at, fork = null } = findFork(root) ?? {};
    this.#fork = at;
    const unknown = runs.length - root.count;
    const summary = forkSummary(root, fork);
    this.group = { problem, ...successRate(root.right, root.count), unknown, fork, summary };
  }

  creditOf(run: Run, group: number): TraceCredit {
    const path = this.#tree.paths.get(run) ?? [];
    return {
      file: run.place.file,
      id: run.place.id,
      group,
      outcome: run.outcome,
      advantage: this.#advantages.get(run) ?? null,
      steps: run.steps.flatMap(({ range }, step) => (path[step] ? { ...stepCredit(path[step]), range } : [])),
    };
  }

  drawn(): CreditTree {
    const branches = [...branchesOf(this.#tree.root)].slice(1);
    const positions = new Map<Branch | null, number>(branches.map((branch, position) => [branch, position]));
    const nodes = branches.map((branch): CreditNode => {
      const { run, text, range } = firstTaker(branch);
      const ending = branch.runs.filter(({ steps }) => steps.length === branch.step + 1);
      return {
        parent: positions.get(branch.parent) ?? null,
        step: branch.step,
        text,
        range,
        ...stepCredit(branch),
        runs: branch.runs.length,
        trace: run.place,
        isFork: branch === this.#fork,
        leaves: ending.map((leaf) => {
          const { place, answer, outcome } = leaf;
          return { ...place, answer, outcome, advantage: this.#advantages.get(leaf) ?? null };
        }),
      };
    });
    return { ...this.group, nodes };
  }

  pairs(fewestRuns: number): Iterable<PreferencePair> {
    return siblingPairs(this.#tree.root, fewestRuns);
  }
}

function stepCredit({ right, count, parent }: Branch): Omit<StepCredit, 'range'> {
  const advantage = parent && count > 0 ? right / count - parent.right / parent.count : null;
  return { ...successRate(right, count), advantage };
}
