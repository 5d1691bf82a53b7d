import { readCheckedExamples, type CheckedExample } from '../prepare/checked-examples';
import { draw } from '../prepare/row';

/** An example for the reader, and how many of its steps teach anything. */
export interface Lesson {
  readonly example: CheckedExample;
  /** Its place among the built-in model's examples. */
  readonly index: number;
  readonly length: number;
}

/** Reading is slow, so it takes only the strata whose errors are placed, each at this relative rate. */
const RATES: Readonly<Record<string, number>> = {
  'teacher-math': 0.5,
  'teacher-gsm8k': 0.4,
  'human-math': 1,
  'human-gsm8k': 0.8,
  'model-labelled': 0.8,
  branches: 1.2,
};
/** A step that is this unlikely to come before the first error is not worth reading. */
const MIN_REACHED = 0.15;
const MAX_CHARACTERS = 3000;

/** In an order of which every beginning is a fair sample, with the branches of a problem side by side. */
export async function lessonsIn(workFolder: string): Promise<Lesson[]> {
  const ranked: { lesson: Lesson; rank: number; text: string }[] = [];
  let index = -1;
  for await (const example of readCheckedExamples(workFolder)) {
    index++;
    const { id, stratum, lot, problem, steps, branchPoint } = example;
    const rate = RATES[stratum];
    const length = stepsThatTeach(example);
    const text = [problem, ...steps.slice(0, length)].join('\n');
    if (rate === undefined || length === 0 || text.length > MAX_CHARACTERS) continue;
    const rank = draw(`${branchPoint === null ? id : lot} read`) / rate;
    ranked.push({ lesson: { example, index, length }, rank, text });
  }
  return ranked.sort((a, b) => a.rank - b.rank || (a.text < b.text ? -1 : 1)).map(({ lesson }) => lesson);
}

function stepsThatTeach({ steps, firstError, teacher, isAnswerRight }: CheckedExample): number {
  if (firstError !== null) return firstError < 0 ? steps.length : Math.min(firstError + 1, steps.length);
  if (teacher === null) return isAnswerRight ? steps.length : 0;
  let reached = 1;
  const last = teacher.findIndex((score) => (reached *= score) < MIN_REACHED);
  return last < 0 ? steps.length : last + 1;
}
