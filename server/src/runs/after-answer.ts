import { compareAnswers } from '../maths/answers/compare';
import { answerInText } from '../maths/answers/final-answer';
import { readOptions } from '../maths/answers/options';
import type { StepReport } from '../protocol/report';

interface Answered {
  readonly problem: string | null;
  readonly answer: string | null;
  readonly steps: readonly Pick<StepReport, 'text' | 'channel'>[];
}

const OFFERS_AN_ANSWER = /answer|\\boxed/i;

/**
 * The share of the thinking, by characters, that follows the first step to offer the final answer as an answer.
 * A trace without thinking counts all its steps. Null without an answer or steps.
 */
export function shareAfterAnswer({ problem, answer, steps }: Answered): number | null {
  const thinking = steps.filter(({ channel }) => channel === 'thinking');
  const texts = (thinking.length > 0 ? thinking : steps).map(({ text }) => text);
  if (answer === null || texts.length === 0) return null;
  const options = readOptions(problem ?? '');
  const first = texts.findIndex((text) => {
    const offered = OFFERS_AN_ANSWER.test(text) && answerInText(text, { text: problem ?? '' });
    return offered && offered.isStated && compareAnswers(offered.text, answer, options) === 'same';
  });
  return first < 0 ? 0 : lengthOf(texts.slice(first + 1)) / lengthOf(texts);
}

function lengthOf(texts: readonly string[]): number {
  return texts.reduce((sum, { length }) => sum + length, 0);
}
