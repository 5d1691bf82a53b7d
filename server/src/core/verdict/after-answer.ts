import { compareAnswers } from '../maths/answers/compare';
import { answerInText } from '../maths/answers/final-answer';
import { readOptions } from '../maths/answers/options';
import { sentencesOf } from '../maths/answers/sentences';
import type { StepReport } from '../../protocol/report';
import { textAt } from '../text/span';

interface Answered {
  readonly problem: string | null;
  readonly answer: string | null;
  readonly steps: readonly Pick<StepReport, 'text' | 'channel'>[];
}

const OFFERS_AN_ANSWER = /answer|\\boxed/i;
const CONCLUDES = /^\W{0,3}(?:so|therefore|thus|hence)\b/i;
const NUMBERS = /\d+(?:\.\d+)?/g;
const THOUSANDS_MARK = /(?<=\d),(?=\d{3})/g;
/** So small a value often turns up on the way by chance. */
const COMMON_VALUE = /^\D*\d?\D*$/;

/**
 * The share of the thinking, by characters, that follows the step in which the final answer first appears: offered
 * as the answer, or as what a "so" or "therefore" concludes. A trace without thinking counts all its steps.
 */
export function shareAfterAnswer({ problem, answer, steps }: Answered): number | null {
  const thinking = steps.filter(({ channel }) => channel === 'thinking');
  const texts = (thinking.length > 0 ? thinking : steps).map(({ text }) => text);
  if (answer === null || texts.length === 0) return null;
  const options = readOptions(problem ?? '');
  const gives = (text: string, mustBeStated: boolean): boolean => {
    const offered = answerInText(text, { text: problem ?? '' });
    if (!offered || (mustBeStated && !offered.isStated)) return false;
    return compareAnswers(offered.text, answer, options) === 'same';
  };
  const numbers = numbersIn(answer);
  const holdsNumbers = (text: string): boolean => {
    const present = new Set(numbersIn(text));
    return numbers.every((number) => present.has(number));
  };
  const isTelling = !COMMON_VALUE.test(answer) && !holdsNumbers(problem ?? '');
  const concludes = (text: string): boolean =>
    holdsNumbers(text) &&
    sentencesOf(text)
      .map((span) => textAt(text, span))
      .some((sentence) => CONCLUDES.test(sentence) && holdsNumbers(sentence) && gives(sentence, false));
  const first = texts.findIndex(
    (text) => (OFFERS_AN_ANSWER.test(text) && gives(text, true)) || (isTelling && concludes(text)),
  );
  return first < 0 ? 0 : lengthOf(texts.slice(first + 1)) / lengthOf(texts);
}

function numbersIn(text: string): number[] {
  return (text.replace(THOUSANDS_MARK, '').match(NUMBERS) ?? []).map(Number);
}

function lengthOf(texts: readonly string[]): number {
  return texts.reduce((sum, { length }) => sum + length, 0);
}
