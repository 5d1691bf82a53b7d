import { wordsIn } from '../../maths/answers/chosen-option';
import { compareAnswers } from '../../maths/answers/compare';
import { answerInText } from '../../maths/answers/final-answer';
import type { Option } from '../../maths/answers/options';
import { sentencesOf } from '../../maths/answers/sentences';
import type { Memo } from '../../text/memo';
import { textAt } from '../../text/span';
import { optionVerdicts, type OptionVerdict } from './option-verdicts';

/** A multiple-choice question and the option that a trace gave as its answer. */
export interface Choice {
  readonly stem: string;
  readonly options: readonly Option[];
  readonly chosen: Option;
}

/** In "which is NOT…", a true option is a wrong answer. */
const ASKS_FOR_THE_ODD_ONE = /\b(?:not|except|false|incorrect|least|untrue|wrong|cannot|never)\b/i;
const CONCLUDES = /^\W*(?:so|thus|therefore|hence)\b/i;
const RULES_OUT = /\b(?:not|no|cannot|than|unlikely|incorrect|wrong|out|eliminat\w+|less|also)\b|n['’]t/i;
const IS_A_BOUND = /[<>≤≥≠]|\\(?:[lg]eq?|neq?)\b/;
const CHANGES_MIND =
  /\b(?:wait|actually|however|but|instead|mistake|reconsider|closest|nearest|none|approximately|rounded|at least|at most)\b/i;
const COMBINES_OPTIONS = /\b(?:both|all|none|neither)\b/i;
const ONLY_A_UNIT = /^[^\d,;]{0,25}$/;

/** The option that the texts before the answer plainly argue for, if it is not the chosen one. */
export function otherOptionArgued(texts: readonly string[], choice: Choice, memo: Memo): Option | undefined {
  const byLetter = arguedByLetter(texts, choice, memo);
  const closing = texts.findLast((text) => text.trim() !== '') ?? '';
  if (byLetter || CHANGES_MIND.test(closing) || optionVerdicts([closing], choice.options, memo).length > 0)
    return byLetter;
  const span = sentencesOf(closing).at(-1);
  const conclusion = span ? textAt(closing, span) : '';
  if (RULES_OUT.test(conclusion) || ASKS_FOR_THE_ODD_ONE.test(choice.stem)) return undefined;
  return arguedByName(conclusion, closing, choice) ?? arguedByValue(conclusion, choice);
}

/** The steps speak for one letter only, and either close on it or reject the chosen one. */
function arguedByLetter(
  texts: readonly string[],
  { stem, options, chosen }: Choice,
  memo: Memo,
): Option | undefined {
  const isPlain = !ASKS_FOR_THE_ODD_ONE.test(stem);
  const verdicts = optionVerdicts(texts, options, memo);
  const inFavour = verdicts.filter(({ stance, step, span }) =>
    isPlain
      ? stance === 'chosen' || stance === 'upheld'
      : // "Only option A is equal" rules A out where the question asks which is not.
        stance === 'chosen' && !/\bonly\b/i.test(textAt(texts[step] ?? '', span)),
  );
  const last = inFavour.at(-1);
  if (!last || last.letter === chosen.letter || inFavour.some(({ letter }) => letter !== last.letter))
    return undefined;

  const isRejected = (option: Pick<OptionVerdict, 'letter'>): boolean =>
    verdicts.findLast(({ letter }) => letter === option.letter)?.stance === 'rejected';
  const since = [texts[last.step]?.slice(last.span.end), ...texts.slice(last.step + 1)].join(' ');
  const stands = !isRejected(last) && !CHANGES_MIND.test(since);
  const isClosing = last.stance === 'chosen' && verdicts.at(-1) === last;
  const isSettled = stands && (isClosing || (isPlain && isRejected(chosen)));
  return isSettled ? options.find(({ letter }) => letter === last.letter) : undefined;
}

/** "So Jupiter is the largest", where Jupiter is an option and the question does not name it. */
function arguedByName(
  conclusion: string,
  closing: string,
  { stem, options, chosen }: Choice,
): Option | undefined {
  if (!CONCLUDES.test(conclusion) || options.some(({ text }) => COMBINES_OPTIONS.test(text)))
    return undefined;
  const [named, another] = options.filter(
    ({ text }) => /\p{L}{3}/u.test(text) && holdsWords(conclusion, text),
  );
  if (!named || another || named === chosen || holdsWords(stem, named.text)) return undefined;
  const ownWords = wordsIn(chosen.text).filter((word) => word.length > 2 && !holdsWords(named.text, word));
  return ownWords.some((word) => holdsWords(closing, word)) ? undefined : named;
}

/** "The distance is 3 * 6 = 18 m", where 18 m is an option. */
function arguedByValue(conclusion: string, { stem, options, chosen }: Choice): Option | undefined {
  const isResult = (CONCLUDES.test(conclusion) || conclusion.includes('=')) && !IS_A_BOUND.test(conclusion);
  const result = isResult ? answerInText(conclusion, null) : null;
  if (!result || stem.includes(result.text) || !ONLY_A_UNIT.test(conclusion.slice(result.span.end)))
    return undefined;
  const [matching, another] = options.filter(({ text }) => compareAnswers(result.withUnit, text) === 'same');
  return !another && compareAnswers(result.withUnit, chosen.text) === 'different' ? matching : undefined;
}

function holdsWords(text: string, words: string): boolean {
  return ` ${wordsIn(text).join(' ')} `.includes(` ${wordsIn(words).join(' ')} `);
}
