import { plainPassage } from '../../core/text/passage';
import { rewritten } from '../../core/trace/events';
import type { Trace } from '../../core/trace/trace';
import { plainText } from '../../core/trace/identity';
import { pick, withSteps, type Change } from './change';

/** A number that a step arrives at and a later step relies on. */
interface Result {
  readonly step: number;
  readonly written: string;
  readonly end: number;
}

const NUMBER = /\d+(?:[.,]\d+)*/g;
/** After an equals sign, and not the start of more arithmetic. */
const RESULT = /(?<==[ \\$]{0,4})\d+(?:[.,]\d+)*(?![.,]?\d| ?[-+*×÷/^(]| ?\\(?:times|cdot|div)|\w)/g;

/** A sound scorer gives a sound trace a much lower score after each of these. */
export const BREAKING_CHANGES: readonly Change[] = [
  {
    name: 'changed-number',
    description: 'A result that later steps use gets another last digit',
    apply: (trace: Trace): Trace | null => {
      const result = pick(resultsIn(trace), trace, 'number');
      return result
        ? withSteps(trace, (text, step) => [step === result.step ? slipped(text, result) : text])
        : null;
    },
  },
  {
    name: 'dropped-step',
    description: 'A step whose result later steps use is removed',
    apply: (trace: Trace): Trace | null => {
      const result = pick(resultsIn(trace), trace, 'step');
      return result ? withSteps(trace, (text, step) => (step === result.step ? [] : [text])) : null;
    },
  },
  {
    name: 'other-question',
    description: "The problem is replaced by another trace's",
    apply: (trace: Trace, others: readonly Trace[]): Trace | null => {
      const own = plainText(trace.problem?.text ?? '');
      const start = others.indexOf(trace) + 1;
      const other = [...others.slice(start), ...others.slice(0, start)].find(
        ({ problem }) => problem && plainText(problem.text) !== own,
      )?.problem;
      return own && other ? rewritten(trace, (step) => step, { problem: plainPassage(other.text) }) : null;
    },
  },
];

/** Only a number that is new in its step: a given one could change or go with no harm done. */
function resultsIn({ problem, steps }: Trace): Result[] {
  const numbers = steps.map(({ text }) => text.match(NUMBER) ?? []);
  const lastUse = new Map(numbers.flatMap((own, step) => own.map((written) => [written, step] as const)));
  const known = new Set(problem?.text.match(NUMBER));
  return steps.flatMap(({ text }, step) => {
    const results = [...text.matchAll(RESULT)]
      .map(({ 0: written, index }) => ({ step, written, end: index + written.length }))
      .filter(({ written }) => !known.has(written) && (lastUse.get(written) ?? step) > step);
    for (const written of numbers[step] ?? []) known.add(written);
    return results;
  });
}

/** By two, since a last digit that is off by one may be rounding. */
function slipped(text: string, { end }: Result): string {
  const digit = Number(text[end - 1]);
  return `${text.slice(0, end - 1)}${digit < 8 ? digit + 2 : digit - 2}${text.slice(end)}`;
}
