import { slicePassage, trimPassage, type Passage } from '../../core/text/passage';
import { partsOf, type Draft } from '../draft';
import { labelsOfSteps, ratingLabel } from '../fields/labels';
import type { Value } from '../tree/value';

/** `input` holds the problem and steps that each end in `ки`. `label` repeats it with `+` or `-` for each mark. */
export function readMathShepherd(record: Value): Draft[] | null {
  const isMarked = ENDS_IN_MARK.test(record.at('input').text?.trimEnd().slice(-3) ?? '');
  const input = isMarked && record.at('input').passage;
  if (!input) return null;
  const slice = (start: number, end: number): Passage => trimPassage(slicePassage(input, { start, end }));
  const marks = Array.from(input.text.matchAll(STEP_END), ({ index }) => index);
  const opening = input.text.slice(0, marks[0]);
  const firstStep = opening.includes(FIRST_STEP)
    ? opening.lastIndexOf(FIRST_STEP)
    : opening.search(PROBLEM_END) + 1;
  const starts = [firstStep, ...marks.map((mark) => mark + MARK.length)];
  const steps = marks.map((end, index) => slice(starts[index] ?? end, end));
  // Each sign is one character shorter than the mark that it replaces.
  const signs = marks.map((mark, index) => record.at('label').text?.[mark - index]);
  const labels = labelsOfSteps(
    signs.map((text) => (text === '+' || text === '-' ? ratingLabel({ text }) : null)),
  );
  return [{ problem: slice(0, firstStep), parts: partsOf('step', steps), labels }];
}

const MARK = 'ки';
const ENDS_IN_MARK = /\sки$/;
const STEP_END = /(?<=\s)ки(?=\s|$)/g;
const FIRST_STEP = 'Step 1:';
const PROBLEM_END = /[?\n]/;
