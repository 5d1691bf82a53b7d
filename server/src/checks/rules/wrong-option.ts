import { compareAnswers } from '../../maths/answers/compare';
import { finalAnswer, type FinalAnswer } from '../../maths/answers/final-answer';
import { letterNamed, stemOf, type Option } from '../../maths/answers/options';
import { sentencesOf } from '../../maths/answers/sentences';
import { textAt } from '../../text/span';
import type { Finding } from '../../trace/finding';
import type { Check, Rule } from '../check';
import { fixOf } from '../fix';
import type { Subject } from '../subject';
import { answerOf, optionsOf } from '../words/answer';
import { optionVerdicts, type OptionVerdict } from '../words/option-verdicts';

const rule: Rule = {
  id: 'wrong-option',
  severity: 'error',
  summary: 'The option that is chosen is not the one that the steps argue for.',
  example: {
    problem: 'Which gas do leaves take in?\n(A) Helium\n(B) Carbon dioxide\n(C) Neon',
    steps: ['Leaves build sugar from carbon dioxide, so the correct option is (B).', 'Answer: (C)'],
  },
};

/** In "which is NOT…", a true option is a wrong answer. */
const ASKS_FOR_THE_ODD_ONE = /\b(?:not|except|false|incorrect|least|untrue|wrong|cannot|never)\b/i;
const CONCLUDES = /^\W*(?:so|thus|therefore|hence)\b/i;
const RULES_OUT = /\b(?:not|no|cannot|than|unlikely|incorrect|wrong|out|eliminat\w+|less|also)\b|n['’]t/i;
const IS_A_BOUND = /[<>≤≥≠]|\\(?:[lg]eq?|neq?)\b/;
const CHANGES_MIND =
  /\b(?:wait|actually|however|but|instead|mistake|reconsider|closest|nearest|none|approximately|rounded|at least|at most)\b/i;

export const wrongOption: Check = {
  rule,
  run(subject) {
    const options = optionsOf(subject);
    const answer = options.length > 0 ? answerOf(subject) : null;
    const chosen = answer?.isStated
      ? options.find(({ letter }) => letter === letterNamed(answer.text))
      : undefined;
    if (!answer || !chosen) return { findings: [], signals: [] };
    const before = textsBefore(subject, answer);
    const argued =
      arguedByLetter(subject, before, options, chosen) ?? arguedByContent(subject, before, options, chosen);
    return { findings: argued ? [findingOf(answer, chosen, argued)] : [], signals: [] };
  },
};

function textsBefore({ steps, answer: closing }: Subject, { place, span }: FinalAnswer): string[] {
  const last = (place === 'answer' ? closing : steps[place])?.text ?? '';
  const sentenceStart =
    Math.max(last.lastIndexOf('. ', span.start), last.lastIndexOf('\n', span.start - 2)) + 1;
  const earlier = steps.slice(0, place === 'answer' ? undefined : place).map(({ text }) => text);
  return [...earlier, last.slice(0, sentenceStart)];
}

/** The one option that the steps settle on, if they never speak for the chosen one. */
function arguedByLetter(
  subject: Subject,
  texts: readonly string[],
  options: readonly Option[],
  chosen: Option,
): Option | undefined {
  const isPlain = !ASKS_FOR_THE_ODD_ONE.test(stemOf(subject.problem?.text ?? '', options));
  const verdicts = optionVerdicts(texts, options);
  const isFor = ({ stance }: OptionVerdict): boolean =>
    stance === 'chosen' || (isPlain && stance === 'upheld');
  const last = verdicts.findLast(isFor);
  const onChosen = verdicts.findLast(({ letter }) => letter === chosen.letter);
  if (
    !last ||
    new Set(verdicts.filter(isFor).map(({ letter }) => letter)).size > 1 ||
    last.letter === chosen.letter
  )
    return undefined;
  if (verdicts.findLast(({ letter }) => letter === last.letter)?.stance === 'rejected') return undefined;
  const since = [texts[last.step]?.slice(last.span.end), ...texts.slice(last.step + 1)].join(' ');
  const isClosing = last.stance === 'chosen' && verdicts.at(-1) === last;
  if (CHANGES_MIND.test(since) || !(isClosing || (isPlain && onChosen?.stance === 'rejected')))
    return undefined;
  return options.find(({ letter }) => letter === last.letter);
}

/** The option whose text or value the closing sentence states. */
function arguedByContent(
  subject: Subject,
  texts: readonly string[],
  options: readonly Option[],
  chosen: Option,
): Option | undefined {
  const closing = texts.findLast((text) => text.trim() !== '') ?? '';
  if (CHANGES_MIND.test(closing) || optionVerdicts([closing], options).length > 0) return undefined;
  const named = namedInConclusion(subject, closing, options, chosen);
  if (named) return named;
  const result = finalAnswer({ problem: null, steps: [{ text: closing, channel: 'reply' }], answer: null });
  if (!result || !/^\W*(?:so|thus|therefore|hence)\b|=/i.test(result.statement)) return undefined;
  if (
    !/^[^\d,;]{0,25}$/.test(closing.slice(result.span.end)) ||
    stemOf(subject.problem?.text ?? '', options).includes(result.text)
  )
    return undefined;
  if (RULES_OUT.test(result.statement) || IS_A_BOUND.test(result.statement)) return undefined;
  const matching = options.filter(({ text }) => compareAnswers(result.text, text) === 'same');
  const isOther = matching.length === 1 && compareAnswers(result.text, chosen.text) === 'different';
  return isOther ? matching[0] : undefined;
}

/** "So Jupiter is the largest", where Jupiter is an option and the question does not name it. */
function namedInConclusion(
  subject: Subject,
  closing: string,
  options: readonly Option[],
  chosen: Option,
): Option | undefined {
  const stem = stemOf(subject.problem?.text ?? '', options);
  const span = sentencesOf(closing).at(-1);
  const sentence = span ? textAt(closing, span) : '';
  if (!CONCLUDES.test(sentence) || RULES_OUT.test(sentence) || ASKS_FOR_THE_ODD_ONE.test(stem))
    return undefined;
  const wordsOf = (text: string): string =>
    ` ${text
      .toLowerCase()
      .replace(/[^\p{L}\d]+/gu, ' ')
      .trim()} `;
  const named = options.filter(
    ({ text }) => /\p{L}{3}/u.test(text) && wordsOf(sentence).includes(wordsOf(text)),
  );
  const speaksOfChosen = wordsOf(chosen.text)
    .split(' ')
    .some(
      (word) =>
        word.length > 2 &&
        wordsOf(closing).includes(` ${word}`) &&
        !wordsOf(named[0]?.text ?? '').includes(word),
    );
  const isCombined = options.some(({ text }) => /\b(?:both|all|none|neither)\b/i.test(text));
  return named.length === 1 &&
    named[0] !== chosen &&
    !speaksOfChosen &&
    !isCombined &&
    !wordsOf(stem).includes(wordsOf(named[0]?.text ?? ''))
    ? named[0]
    : undefined;
}

function findingOf(answer: FinalAnswer, chosen: Option, argued: Option): Finding {
  const newText = answer.text
    .replace(new RegExp(`(?<![A-Za-z])${chosen.letter}(?![A-Za-z])`), argued.letter)
    .replace(chosen.text, () => argued.text);
  const edits = [{ place: answer.place, span: answer.span, newText }];
  return {
    rule: rule.id,
    severity: rule.severity,
    place: answer.place,
    span: answer.span,
    message: `The steps argue for option ${argued.letter}, but the answer is ${chosen.letter}.`,
    directive: `Choose ${argued.letter}, or say why it fails. Have the model quote an option's text beside its letter.`,
    fix: newText === answer.text ? null : fixOf(`Choose ${argued.letter}`, edits),
  };
}
