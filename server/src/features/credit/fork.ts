import { rateText, type Fork } from '../../protocol/credit';
import { chanceOfSoFew, successRate } from '../../core/statistics/success-rate';
import { branchesOf, firstTaker, type Branch } from './tree';

interface Split {
  readonly at: Branch;
  readonly branch: Fork['branch'];
  readonly others: Fork['others'];
}

const SIGNIFICANCE = 0.05;
/** A gap that is both small and within chance is not worth a reader's time. */
const SMALLEST_UNCLEAR_GAP = 0.25;

/** The branch that costs the most right answers, against the runs that it parts from. */
export function findFork(root: Branch): { readonly at: Branch; readonly fork: Fork } | null {
  const splits = [...branchesOf(root)].flatMap((branch) => splitAt(branch) ?? []);
  for (const split of splits.filter((each) => gapOf(each) > 0).sort((a, b) => lossOf(b) - lossOf(a))) {
    const { at, branch, others } = split;
    const pValue = Math.min(1, splits.length * chanceOfSoFew(branch, others));
    const isClear = pValue < SIGNIFICANCE;
    if (!isClear && gapOf(split) < SMALLEST_UNCLEAR_GAP) continue;
    const { run, text } = firstTaker(at);
    return { at, fork: { trace: run.place.id, step: at.step, text, branch, others, pValue, isClear } };
  }
  return null;
}

export function forkSummary(root: Branch, fork: Fork | null): string {
  if (fork) {
    const { step, branch, others, isClear } = fork;
    const rates = `${rateText(branch)} with it, against ${rateText(others)} without it`;
    return isClear
      ? `Runs go wrong at step ${step + 1}: ${rates}.`
      : `Right and wrong runs part most at step ${step + 1}: ${rates}. With so few runs, that may be chance.`;
  }
  if (root.count === 0)
    return 'No outcome is known, so no step gets credit. Give the file reference answers.';
  if (root.count === 1) return 'Only one run has a known outcome, so there is nothing to compare.';
  if (root.right === root.count) return 'Every run is right.';
  if (root.right === 0) return 'No run is right, so no branch is better than another.';
  return 'No shared step parts the wrong runs from the right ones. Rollouts can find the step.';
}

/** A lone run that shares no step could have gone wrong anywhere, so it accuses no step. */
function splitAt(at: Branch): Split | null {
  const { parent, right, count, step } = at;
  if (!parent || count === 0 || count === parent.count || (step === 0 && count === 1)) return null;
  return {
    at,
    branch: successRate(right, count),
    others: successRate(parent.right - right, parent.count - count),
  };
}

/** The branch's runs times the size of its advantage. */
function lossOf(split: Split): number {
  const { branch, others } = split;
  return (gapOf(split) * branch.count * others.count) / (branch.count + others.count);
}

function gapOf({ branch, others }: Split): number {
  return others.right / others.count - branch.right / branch.count;
}
