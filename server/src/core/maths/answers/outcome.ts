import { textAt } from '../../text/span';
import { closingOf } from './closing';
import { compareAnswers } from './compare';
import { anyOf, type Comparison } from './comparison';
import { answerInText, finalAnswer, type Attempt, type FinalAnswer } from './final-answer';
import { markedAnswers } from './marked';
import { letterNamed, readOptions, type Option } from './options';
import { sentencesOf } from './sentences';
import { tidied } from './tidy';

export type Outcome = 'correct' | 'incorrect' | 'no-answer' | 'cut-off' | 'unknown';

/** An attempt with what its file says about it. A `Trace` fits. */
export interface GradedAttempt extends Attempt {
  readonly references: readonly string[];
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
const NUMERAL = /-?\d+(?:[.,/]\d+)*/g;
const DENIES = /\b(?:not|never|neither|nor|no|if|whether|either|or|maybe|perhaps)\b|n't\b|\?/i;

export function judgeOutcome(attempt: GradedAttempt): Verdict {
  const verdict = verdictOn(attempt);
  const { grade, gradedAnswer = answerLine(verdict.answer) } = attempt.metadata;
  const isDisputed = grade !== null && (grade === 'correct') !== (verdict.outcome === 'correct');
  return isDisputed && gradedAnswer === answerLine(verdict.answer)
    ? { ...verdict, disputedGrade: grade }
    : verdict;
}

function verdictOn(attempt: GradedAttempt): Verdict {
  const references = attempt.references
    .map((text) => referenceAnswer(text, attempt))
    .filter((text) => text !== '');
  const reference = references[0] ?? null;
  const { cutOff, gradedAnswer, reward } = attempt.metadata;
  if (reward !== undefined) {
    // A run is rewarded for what it did, so its last words are an answer only where one is expected.
    const answer = reference === null || cutOff ? null : finalAnswer(attempt);
    return { outcome: outcomeOfReward(reward), answer, reference, isGraded: true, reward };
  }
  if (cutOff) return { outcome: 'cut-off', answer: null, reference };

  const answer = finalAnswer(attempt);
  const statement = answer?.statement ?? closingSentence(attempt);
  const isOldGrade = gradedAnswer !== undefined && gradedAnswer !== answerLine(answer);
  const grade = isOldGrade ? null : attempt.metadata.grade;
  const byGradeOr = (outcome: Outcome): Verdict =>
    grade ? { outcome: grade, answer, reference, isGraded: true } : { outcome, answer, reference };
  const options = readOptions(attempt.problem?.text ?? '');
  const comparisons = references.map((accepted) => compareWith(accepted, answer, statement, options));
  const matched = references[comparisons.indexOf('same')];
  if (matched !== undefined) return { outcome: 'correct', answer, reference: matched };
  if (!answer) {
    const mayBeInProse =
      statement !== '' && references.every((accepted) => isFreeText(accepted) && !letterNamed(accepted));
    // An agent's task may be to act, and then it owes no answer.
    if (mayBeInProse || (reference === null && closingOf(attempt))) return byGradeOr('unknown');
    return grade === 'correct' ? byGradeOr(grade) : { outcome: 'no-answer', answer, reference };
  }
  if (references.length === 0 || anyOf(comparisons) !== 'different') return byGradeOr('unknown');
  // Of several values in a sentence we may have picked the wrong one, so there the log's grade counts for more.
  const mayBeMisread =
    !answer.isStated &&
    references.some((accepted) => isFreeText(accepted) || holdsValue(statement, accepted));
  return mayBeMisread ? byGradeOr('incorrect') : { outcome: 'incorrect', answer, reference };
}

/** Partial credit is no verdict. */
function outcomeOfReward(reward: number): Outcome {
  return reward >= FULL_REWARD ? 'correct' : reward <= 0 ? 'incorrect' : 'unknown';
}

/** An answer on one line, for telling whether it is the one that was graded. */
export function answerLine(answer: FinalAnswer | null): string {
  return answer?.text.replace(/\s+/g, ' ').trim() ?? '';
}

function holdsValue(statement: string, reference: string): boolean {
  return (statement.match(NUMERAL) ?? []).some((numeral) => compareAnswers(numeral, reference) === 'same');
}

function compareWith(
  reference: string,
  answer: FinalAnswer | null,
  statement: string,
  options: readonly Option[],
): Comparison {
  const comparison = answer ? compareAnswers(answer.withUnit, reference, options) : 'unknown';
  if (comparison === 'same' || !(isFreeText(reference) || options.length > 0)) return comparison;
  const predicate = DENIES.test(statement) ? undefined : PREDICATE.exec(statement)?.[1];
  const inWords = [statement, predicate ?? '']
    .filter(Boolean)
    .map((text) => compareAnswers(text, reference, options));
  return inWords.includes('same') && (!answer?.isStated || comparison === 'unknown') ? 'same' : comparison;
}

/** Of a worked solution, the result that it marks. */
function referenceAnswer(reference: string, { problem }: Attempt): string {
  if (markedAnswers(reference).length === 0 || /^\s*[[{]\s*["{]/.test(reference)) return reference.trim();
  return answerInText(reference, problem)?.text ?? reference.trim();
}

function closingSentence(attempt: Attempt): string {
  const run = closingOf(attempt);
  if (run?.endsOnCall) return '';
  const { steps, answer } = run?.attempt ?? attempt;
  const text = (answer ?? steps.findLast(({ channel }) => channel === 'reply'))?.text ?? '';
  const span = sentencesOf(text).at(-1);
  return span ? textAt(text, span) : '';
}

function isFreeText(reference: string): boolean {
  return /^["'(]?\p{L}{2}/u.test(tidied(reference));
}
