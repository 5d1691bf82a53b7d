import { slicePassage, trimPassage } from '../../core/text/passage';
import type { StepLabel } from '../../core/trace/trace';
import type { JsonFormat } from '../format';
import { at, passageOf, textOf } from '../tree/value';
import { labelsOfSteps } from './labels';

/** `input` holds the problem and steps that each end in `ки`. `label` repeats it with `+` or `-` for each mark. */
export const mathShepherd: JsonFormat = {
  read: (record) => {
    if (!ENDS_IN_MARK.test(textOf(at(record, 'input'))?.trimEnd().slice(-3) ?? '')) return null;
    const input = passageOf(at(record, 'input'));
    if (!input) return null;
    const marks = Array.from(input.text.matchAll(STEP_END), ({ index }) => index);
    const opening = input.text.slice(0, marks[0]);
    const firstStep = opening.includes(FIRST_STEP)
      ? opening.lastIndexOf(FIRST_STEP)
      : opening.search(PROBLEM_END) + 1;
    const starts = [firstStep, ...marks.map((mark) => mark + MARK.length)];
    const label = textOf(at(record, 'label')) ?? '';
    return [
      {
        problem: trimPassage(slicePassage(input, { start: 0, end: firstStep })),
        parts: marks.map((end, index) => ({
          kind: 'step',
          text: trimPassage(slicePassage(input, { start: starts[index] ?? end, end })),
        })),
        // Each sign is one character shorter than the mark that it replaces.
        labels: labelsOfSteps(marks.map((mark, index) => SIGNS.get(label.charAt(mark - index)) ?? null)),
      },
    ];
  },
};

const MARK = 'ки';
const ENDS_IN_MARK = /\sки$/;
const STEP_END = /(?<=\s)ки(?=\s|$)/g;
const FIRST_STEP = 'Step 1:';
const PROBLEM_END = /[?\n]/;
const SIGNS = new Map<string, StepLabel>([
  ['+', 'correct'],
  ['-', 'incorrect'],
]);
