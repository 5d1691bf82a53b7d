import { compareAnswers } from './compare';
import { finalAnswer, type Attempt, type FinalAnswer } from './final-answer';
import { markedAnswers } from './marked';
import { readOptions } from './options';

export type Outcome = 'correct' | 'incorrect' | 'no-answer' | 'cut-off' | 'unknown';

/** An attempt with what its file says about it. A `Trace` fits. */
export interface GradedAttempt extends Attempt {
  readonly references: readonly string[];
  readonly metadata: { readonly cutOff: boolean; readonly grade: 'correct' | 'incorrect' | null };
}

export interface Verdict {
  readonly outcome: Outcome;
  readonly answer: FinalAnswer | null;
  /** The accepted answer that matched, else the first; of a worked solution, only its result. */
  readonly reference: string | null;
}

export function judgeOutcome(attempt: GradedAttempt): Verdict {
  const references = attempt.references.map(referenceAnswer).filter((text) => text !== '');
  const reference = references[0] ?? null;
  const { cutOff, grade } = attempt.metadata;
  if (cutOff) return { outcome: 'cut-off', answer: null, reference };

  const answer = finalAnswer(attempt);
  if (!answer) return { outcome: grade === 'correct' ? grade : 'no-answer', answer, reference };

  const options = readOptions(attempt.problem?.text ?? '');
  const comparisons = references.map((accepted) => compareAnswers(answer.text, accepted, options));
  const matched = references[comparisons.indexOf('same')];
  if (matched !== undefined) return { outcome: 'correct', answer, reference: matched };
  const differs = comparisons.length > 0 && comparisons.every((comparison) => comparison === 'different');
  if (differs && answer.isStated) return { outcome: 'incorrect', answer, reference };
  return { outcome: grade ?? (differs ? 'incorrect' : 'unknown'), answer, reference };
}

function referenceAnswer(reference: string): string {
  const span = markedAnswers(reference).at(-1)?.span;
  return (span ? reference.slice(span.start, span.end) : reference).trim();
}
