import { textAt } from '../../text/span';
import { listed, standingBoxes } from './boxed-answer';
import { splitOutsideBrackets } from './brackets';
import { closingOf, isProseFromPassages, withoutCitations } from './closing';
import { compareAnswers } from './compare';
import { agrees, anyOf, type Compare, type Comparison } from './comparison';
import { answerInText, finalAnswer, type Attempt, type FinalAnswer } from './final-answer';
import { markedAnswers } from './marked';
import { letterNamed, optionNamed, readOptions, type Option } from './options';
import { restatesWith } from './restating';
import { sentencesOf } from './sentences';
import { givenValues, newValuesIn } from './stated-value';
import { tidied } from './tidy';

export type Outcome = 'correct' | 'incorrect' | 'no-answer' | 'cut-off' | 'unknown';

/** An attempt with what its file says about it. A `Trace` fits. */
export interface GradedAttempt extends Attempt {
  readonly references: readonly string[];
  readonly tolerance?: number;
  readonly metadata: {
    readonly cutOff: boolean;
    readonly grade: 'correct' | 'incorrect' | null;
    readonly gradedAnswer?: string;
    readonly reward?: number;
  };
}

export interface Verdict {
  readonly outcome: Outcome;
  readonly answer: FinalAnswer | null;
  /** The accepted answer that matched, else the first; of a worked solution, only its result. */
  readonly reference: string | null;
  /** The outcome is the log's own grade, since no comparison settled it. */
  readonly isGraded?: true;
  /** That grade, for a run. */
  readonly reward?: number;
  /** The log's own grade, where the outcome contradicts it. */
  readonly disputedGrade?: 'correct' | 'incorrect';
}

/** A sum of shares can fall just short of 1. */
const FULL_REWARD = 1 - 1e-6;
/** The "Paris" of "The capital of France is Paris." */
const PREDICATE = /^.{0,300}\b(?:is|was|are|were):? (.{1,200})$/;
const HAS_PARTS = /\(?\b(?:a|i|1)\)[^]*\b(?:b|ii|2)\)|\?[^]*\?/;
const ENDS_A_SENTENCE = /[.!?。।][\s\p{P}\p{S}\p{M}]*$|[^\s\p{L}\d,:=(+\\{-]\s*$/u;
const ASKS_FOR_A_VALUE =
  /\b(?:how (?:many|much)|what is|calculate|compute|solve|evaluate|convert|count|determine|find the)\b|[?？](?<!\b(?:can|could|will|would) you\b[^.?]{0,300}.)/i;
const DENIES = /\b(?:not|never|neither|nor|no|if|whether|either|or|maybe|perhaps)\b|n't\b|\?/i;

export function judgeOutcome(attempt: GradedAttempt): Verdict {
  const verdict = verdictOn(withoutCitations(attempt));
  const { grade, gradedAnswer = answerLine(verdict.answer) } = attempt.metadata;
  const isDisputed =
    grade !== null && !verdict.isGraded && (grade === 'correct') !== (verdict.outcome === 'correct');
  return isDisputed && gradedAnswer === answerLine(verdict.answer)
    ? { ...verdict, disputedGrade: grade }
    : verdict;
}

function verdictOn(attempt: GradedAttempt): Verdict {
  const listedReferences = attempt.references
    .map((text) => referenceAnswer(text, attempt))
    .filter((text) => text !== '');
  const first = listedReferences[0] ?? null;
  const { cutOff, gradedAnswer, reward } = attempt.metadata;
  if (reward !== undefined) {
    // A run is rewarded for what it did, so its last words are an answer only where one is expected.
    const answer = first === null || cutOff ? null : finalAnswer(attempt);
    return { outcome: outcomeOfReward(reward), answer, reference: first, isGraded: true, reward };
  }
  if (cutOff) return { outcome: 'cut-off', answer: null, reference: first };

  const isProse = first === null && isProseFromPassages(attempt);
  const found = answerTo(listedReferences, attempt);
  const answer = isProse && !found?.isStated ? null : found;
  const problem = attempt.problem?.text ?? '';
  const options = readOptions(problem);
  const isChosen = answer !== null && optionNamed(answer.text, options) !== null;
  const references = listedReferences.map((text) => (isChosen ? indexAsLetter(text, options) : text));
  const reference = references[0] ?? null;
  const statement = answer?.statement ?? replySentence(attempt, -1);
  const isOldGrade = gradedAnswer !== undefined && gradedAnswer !== answerLine(answer);
  const grade = isOldGrade ? null : attempt.metadata.grade;
  const byGradeOr = (outcome: Outcome): Verdict =>
    grade ? { outcome: grade, answer, reference, isGraded: true } : { outcome, answer, reference };
  const compare: Compare = (a, b) => compareAnswers(a, b, options, { problem, tolerance: attempt.tolerance });
  const comparisons = references.map((accepted): Comparison => {
    const comparison = answer ? compare(answer.withUnit, accepted) : 'unknown';
    const isInWords = isFreeText(accepted) || options.length > 0;
    const isOpen = isInWords && !agrees(comparison) && (!answer?.isStated || comparison === 'unknown');
    return isOpen && saysInWords(accepted, statement, attempt, compare) ? 'close' : comparison;
  });
  const matched = references.find((_, index) => agrees(comparisons[index] ?? 'unknown'));
  if (matched !== undefined) return { outcome: 'correct', answer, reference: matched };
  if (!answer) {
    const mayBeInProse =
      statement !== '' && references.every((accepted) => isFreeText(accepted) && !letterNamed(accepted));
    // An agent's task may be to act, and then it owes no answer.
    if (mayBeInProse || isProse || (reference === null && closingOf(attempt)?.isRun))
      return byGradeOr('unknown');
    return grade === 'correct' || reference === null
      ? byGradeOr('no-answer')
      : { outcome: 'no-answer', answer, reference };
  }
  // A file's list of references may be one answer, such as the list that a program returns.
  const asList = references.join(', ');
  if (
    references.length > 1 &&
    [asList, `[${asList}]`].some((whole) => agrees(compare(answer.withUnit, whole)))
  )
    return { outcome: 'correct', answer, reference: asList };
  const isSure = references.length > 0 && anyOf(comparisons) === 'different';
  if (!isSure || mayBeMisread(answer, references, attempt, options, compare)) return byGradeOr('unknown');
  return { outcome: 'incorrect', answer, reference };
}

/** Partial credit is no verdict. */
function outcomeOfReward(reward: number): Outcome {
  return reward >= FULL_REWARD ? 'correct' : reward <= 0 ? 'incorrect' : 'unknown';
}

/** An answer on one line, for telling whether it is the one that was graded. */
export function answerLine(answer: FinalAnswer | null): string {
  return answer?.text.replace(/\s+/g, ' ').trim() ?? '';
}

/** A digit that is no option's value counts the options from 0. */
function indexAsLetter(reference: string, options: readonly Option[]): string {
  const isIndex =
    /^\d$/.test(reference) && !options.some(({ text }) => agrees(compareAnswers(text, reference)));
  return (isIndex && options[Number(reference)]?.letter) || reference;
}

/** A reference that lists several values is answered by all the boxes of the reply, wherever they stand. */
function answerTo(references: readonly string[], attempt: Attempt): FinalAnswer | null {
  const answer = finalAnswer(attempt);
  if (references.length === 0 && !answer?.isStated && isErrand(attempt)) return null;
  const countOf = (text: string): number =>
    splitOutsideBrackets(tidied(text).replace(/^(?:\\?\{|\()([^()]*)(?:\\\}|[)}])$/, '$1'), /[,;]| and /y)
      .length;
  const wanted = /[,;]| and /.test(references[0] ?? '') ? countOf(references[0] ?? '') : 1;
  if (!answer || wanted === 1 || countOf(answer.text) >= wanted) return answer;
  const boxes = standingBoxes(replyOf(attempt));
  const text = listed(boxes);
  return boxes.length > 1 && boxes.length <= wanted
    ? { ...answer, text, withUnit: text, statement: text }
    : answer;
}

/** An agent that was told to do something reports on it, and no number in that report is an answer. */
function isErrand(attempt: Attempt): boolean {
  const closing = closingOf(attempt);
  // The last turn may only be what a sub-agent was told.
  const requests = [attempt.problem, closing?.attempt.problem];
  return closing?.isRun === true && !requests.some((request) => ASKS_FOR_A_VALUE.test(request?.text ?? ''));
}

/** What we took for the answer differs from the reference, but the trace may have meant something else by it. */
function mayBeMisread(
  answer: FinalAnswer,
  references: readonly string[],
  attempt: Attempt,
  options: readonly Option[],
  compare: Compare,
): boolean {
  const problem = attempt.problem?.text ?? '';
  const isRight = (value: string): boolean => references.some((accepted) => agrees(compare(value, accepted)));
  // The reference may be for another part of the problem than the last.
  if (answer.isStated)
    return (
      !letterNamed(answer.text) && HAS_PARTS.test(problem) && standingBoxes(replyOf(attempt)).some(isRight)
    );
  if (references.some(isFreeText)) return true;
  if (
    options.length > 0 &&
    !optionNamed(answer.text, options) &&
    !options.some(({ text }) => agrees(compare(answer.withUnit, text)))
  )
    return true;
  const closing = replySentence(attempt, -1);
  const breaksOff = closing !== '' && !ENDS_A_SENTENCE.test(closing) && !closing.includes(answer.text);
  const givens = givenValues(problem);
  return (
    breaksOff ||
    [answer.statement, closing].some((sentence) =>
      newValuesIn(sentence, givens).some((value) => value !== answer.text && isRight(value)),
    )
  );
}

/** Whether the sentence with the answer, or the one that opens the reply, says the reference. */
function saysInWords(reference: string, statement: string, attempt: Attempt, compare: Compare): boolean {
  const predicate = DENIES.test(statement) ? undefined : PREDICATE.exec(statement)?.[1];
  if ([statement, predicate].some((text) => text && compare(text, reference) === 'same')) return true;
  return (
    isFreeText(reference) &&
    [statement, markedAnswers(replyOf(attempt)).length > 0 ? '' : replySentence(attempt, 0)].some(
      (sentence) => !DENIES.test(sentence) && restatesWith(reference, sentence, attempt.problem?.text ?? ''),
    )
  );
}

/** Of a worked solution, the result that it marks. */
function referenceAnswer(reference: string, { problem }: Attempt): string {
  if (markedAnswers(reference).length === 0 || /^\s*[[{]\s*["{]/.test(reference)) return reference.trim();
  return answerInText(reference, problem)?.text ?? reference.trim();
}

/** What the user is left with. An agent's run that ends on a call has no reply. */
function replyParts(attempt: Attempt): string[] {
  const run = closingOf(attempt);
  if (run?.endsOnCall) return [];
  const { steps, answer } = run?.attempt ?? attempt;
  return [...steps.filter(({ channel }) => channel === 'reply'), ...(answer ? [answer] : [])].map(
    ({ text }) => text,
  );
}

function replyOf(attempt: Attempt): string {
  return replyParts(attempt).join('\n');
}

function replySentence(attempt: Attempt, at: 0 | -1): string {
  const text = replyParts(attempt).at(at) ?? '';
  const span = sentencesOf(text).at(at);
  return span ? textAt(text, span) : '';
}

function isFreeText(reference: string): boolean {
  return /^["'(]?\p{L}{2}/u.test(tidied(reference));
}
