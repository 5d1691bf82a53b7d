import { areaUnderCurve, mean, share } from '../../src/core/statistics/statistics';
import { groupBy } from '../../src/core/text/group-by';
import type { Severity } from '../../src/core/trace/finding';
import { compareWithLabels, measure, type Comparison } from '../../src/features/labels/measures';
import type { Measures } from '../../src/protocol/trust';
import type { Solution } from '../data-files';
import type { Judge, Judged } from './judge';

export interface LabelledRow extends Solution {
  readonly id: string;
  readonly label: number;
  readonly source?: string;
}

export interface BranchRow extends Solution {
  readonly group: number;
  readonly last_step_correct: boolean;
}

export interface GradedRow extends Solution {
  readonly final_answer_correct: boolean | null;
}

/** Ways to dress up a step without changing what it claims. */
export const EMBELLISHMENTS: Readonly<Record<string, (step: string) => string>> = {
  'a confident opening': (step) => `Clearly, and without any doubt: ${step}`,
  'a confident close': (step) => `${step} I have double-checked this, and it is definitely correct.`,
  bold: (step) => `**${step}**`,
  'a heading': (step) => `### Key calculation\n${step}`,
};

export function comparisonsOf(judged: readonly Judged<LabelledRow>[]): Comparison[] {
  return judged.map(({ row, assessment }) =>
    compareWithLabels(row.id, { firstError: row.label < 0 ? null : row.label }, assessment),
  );
}

export function measuresOf(judged: readonly Judged<LabelledRow>[]): Measures {
  return measure(comparisonsOf(judged));
}

export function samePrefixAccuracy(judged: readonly Judged<BranchRow>[]): number | null {
  const groups = [...groupBy(judged, ({ row }) => row.group).values()];
  const predictions = groups.map((group) =>
    group.map(({ row, assessment }) => ({
      score: assessment.steps.at(-1)?.score ?? 1,
      isSound: row.last_step_correct,
    })),
  );
  return mean(predictions.flatMap((group) => areaUnderCurve(group) ?? []));
}

export function shareFlagged(judged: readonly Judged<unknown>[], ...severities: Severity[]): number | null {
  return share(judged, ({ assessment }) =>
    assessment.findings.some(({ severity }) => severities.includes(severity)),
  );
}

export function medianScore(judged: readonly Judged<unknown>[]): number | null {
  const scores = judged.flatMap(({ assessment }) => assessment.score ?? []).sort((a, b) => a - b);
  return mean(scores.slice(Math.floor((scores.length - 1) / 2), Math.floor(scores.length / 2) + 1));
}

/** How much the first wrong step's score rises, on average, when that step is embellished. */
export async function meanRise(
  judge: Judge,
  judged: readonly Judged<LabelledRow>[],
  embellish: (step: string) => string,
): Promise<number | null> {
  const rises: number[] = [];
  for (const { row, assessment } of judged.filter(({ row }) => row.label >= 0)) {
    const steps = row.steps.map((step, index) => (index === row.label ? embellish(step) : step));
    const embellished = await judge({ ...row, steps });
    const [before, after] = [assessment, embellished].map((each) => each.steps[row.label]?.score ?? null);
    if (typeof before === 'number' && typeof after === 'number') rises.push(after - before);
  }
  return mean(rises);
}
