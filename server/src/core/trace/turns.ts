import type { Passage } from '../text/passage';
import { fromEvents, isCut, isProblem } from './events';
import type { Reasoning, RunFacts } from './trace';

/** A message of the user's, and the model's work up to the next. */
export interface Turn {
  readonly text: Passage;
  /** The index of the first step that could see the message. */
  readonly firstStep: number;
}

export function turnsOf({ events }: Pick<Reasoning, 'events'>): Turn[] {
  const turns: Turn[] = [];
  let firstStep = 0;
  for (const event of events) {
    if (isCut(event)) firstStep += event.steps.length;
    else if (event.kind === 'user') turns.push({ text: event.text, firstStep });
  }
  return turns;
}

/** The turn in which the model wrote a step. */
export function turnAt(reasoning: Pick<Reasoning, 'events'>, step: number): Turn | undefined {
  return turnsOf(reasoning).findLast(({ firstStep }) => firstStep <= step);
}

/** Whether the model used tools, or the user spoke again after it had begun. */
export function isRun(reasoning: Pick<Reasoning, 'events'>): boolean {
  const usesTools = reasoning.events.some(({ kind }) => kind === 'tool-call' || kind === 'tool-result');
  return usesTools || hasLaterTurns(reasoning);
}

export function hasLaterTurns(reasoning: Pick<Reasoning, 'events'>): boolean {
  return turnsOf(reasoning).some(({ firstStep }) => firstStep > 0);
}

/** A user who speaks again may have changed the task, so the first message is then only context, as the others are. */
export function withoutOutdatedProblem<R extends Reasoning>(reasoning: R): R {
  if (!hasLaterTurns(reasoning)) return reasoning;
  const events = reasoning.events.map((event) =>
    event.kind === 'user' && isProblem(event) ? { ...event, isProblem: undefined } : event,
  );
  return { ...reasoning, ...fromEvents(events) };
}

/** A copy of just those that are known. */
export function runFactsOf({ reward, taskId, taskScope, trial, tokens }: RunFacts): RunFacts {
  return {
    ...(reward !== undefined && { reward }),
    ...(taskId !== undefined && { taskId }),
    ...(taskScope !== undefined && { taskScope }),
    ...(trial !== undefined && { trial }),
    ...(tokens && { tokens }),
  };
}
