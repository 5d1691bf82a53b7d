import { plainPassage } from '../../text/passage';
import type { Place } from '../../trace/finding';
import { isWorkedOut, sentenceSteps } from '../../trace/passages';
import type { Reasoning } from '../../trace/trace';
import { isRun, turnAt } from '../../trace/turns';

/** The part of a run in which its answer may stand. */
export interface Closing {
  /** The steps keep their indices, and those that cannot hold the answer are blank. */
  readonly attempt: Omit<Reasoning, 'events'>;
  readonly answerPlace: Place;
  /** The model was not done, so only what it calls its answer is one. */
  readonly endsOnCall: boolean;
  readonly isRun: boolean;
}

const BLANK = { channel: 'thinking' as const, ...plainPassage('') };

/** A run answers in its last turn, and never in a call. Null for anything else, unless its last step is its answer. */
export function closingOf(attempt: object): Closing | null {
  if (!isReasoning(attempt) || !(isRun(attempt) || attempt.steps.at(-1)?.isAnswer)) return null;
  const { steps, answer } = attempt;
  const lastStep = steps.length - 1;
  const { text: problem = attempt.problem, firstStep = 0 } = turnAt(attempt, lastStep) ?? {};
  const stated = steps.at(-1)?.isAnswer && !answer ? steps.at(-1) : undefined;
  const endsOnCall = !answer && steps.at(-1)?.call !== undefined;
  const kept = steps.map((step, index) => {
    const isDraft = endsOnCall && step.channel === 'thinking';
    const isLeftOut = index < firstStep || step.call !== undefined || step === stated || isDraft;
    return isLeftOut ? BLANK : step;
  });
  return {
    attempt: { problem, steps: kept, answer: stated ?? answer },
    answerPlace: stated ? lastStep : 'answer',
    endsOnCall,
    isRun: isRun(attempt),
  };
}

/** Whether it is several sentences from documents. Such a reply need have no one answer. */
export function isProseFromPassages(attempt: object): boolean {
  return isReasoning(attempt) && sentenceSteps(attempt).length > 1 && !isWorkedOut(attempt.steps);
}

/** With spaces for its citations of passages, whose numbers are no answer. */
export function withoutCitations<A extends object>(attempt: A): A {
  if (!isReasoning(attempt) || !attempt.steps.some(({ text }) => text.includes('['))) return attempt;
  const sentences = new Set(sentenceSteps(attempt));
  if (sentences.size === 0) return attempt;
  const steps = attempt.steps.map((step, index) => {
    const blanked = (text: string): string =>
      text.replace(CITATIONS, (all, stop: string) => stop.padEnd(all.length));
    return sentences.has(index) ? { ...step, text: blanked(step.text) } : step;
  });
  return { ...attempt, steps };
}

const CITATIONS =
  /(?<=[\p{L}\d%).,"”*])(?<!\b(?:is|are))(?: ?\[(?:\^|(?:doc(?:ument)?|passage|source) ?)?\d{1,3}(?:[,–-] ?\d{1,3})*\])+([.,;!?]?)/giu;

function isReasoning(attempt: object): attempt is Reasoning {
  return 'events' in attempt;
}
