import { share } from '../../src/core/statistics/statistics';
import type { Assessment } from '../../src/core/verdict/assess';
import { labelledSteps } from '../../src/features/labels/measures';
import { percent } from './cells';
import type { LabelledRow } from './figures';
import type { Judged } from './judge';

const MARKS = ['error', 'warning', 'corrected', 'uncertain', 'neutral', 'correct', 'unscored'];

/** For each mark: how often a step that has it is sound, and how many of the wrong and the sound steps get it. */
export function marksTable(judged: readonly Judged<LabelledRow>[]): string[][] {
  const steps = judged.flatMap(({ row, assessment }) =>
    labelledSteps(assessment.steps, { firstError: row.label < 0 ? null : row.label }).map(
      ({ index, isSound }) => ({ mark: markOf(assessment, index), isSound }),
    ),
  );
  const [wrong, sound] = [steps.filter(({ isSound }) => !isSound), steps.filter(({ isSound }) => isSound)];
  return [
    ['Mark', 'Steps', 'Of those, wrong', 'Share of first errors', 'Share of sound steps'],
    ...MARKS.map((name) => {
      const hasIt = ({ mark }: (typeof steps)[number]): boolean => mark === name;
      const marked = steps.filter(hasIt);
      const shares = [share(marked, ({ isSound }) => !isSound), share(wrong, hasIt), share(sound, hasIt)];
      return [`\`${name}\``, marked.length.toLocaleString('en'), ...shares.map(percent)];
    }),
  ];
}

function markOf({ findings, steps }: Assessment, step: number): string | undefined {
  const has = (severity: string): boolean =>
    findings.some((each) => each.place === step && each.severity === severity);
  const label = steps[step]?.label;
  return label === 'incorrect' ? (['error', 'warning'].find(has) ?? 'corrected') : label;
}
