import { plainPassage } from '../../text/passage';
import type { Place } from '../../trace/finding';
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
    return isLeftOut ? { channel: 'thinking' as const, ...plainPassage('') } : step;
  });
  return {
    attempt: { problem, steps: kept, answer: stated ?? answer },
    answerPlace: stated ? lastStep : 'answer',
    endsOnCall,
    isRun: isRun(attempt),
  };
}

function isReasoning(attempt: object): attempt is Reasoning {
  return 'events' in attempt;
}
