import type { Passage } from '../text/passage';
import type { Channel, ContextItem, Step, Trace, TraceEvent } from './trace';

export function fromEvents(
  events: readonly TraceEvent[],
): Pick<Trace, 'events' | 'problem' | 'steps' | 'answer'> {
  const steps: Step[] = [];
  for (const event of events) if ('steps' in event) for (const step of event.steps) steps.push(step);
  const problem = events.find((event) => event.kind === 'user' && event.isProblem)?.text ?? null;
  return { events, problem, steps, answer: events.findLast(({ kind }) => kind === 'answer')?.text ?? null };
}

/** The model's text, cut into these steps. Without any, it is no event. */
export function stepsEvent(channel: Channel, text: Passage, pieces: readonly Passage[]): TraceEvent[] {
  // With the spread first, V8 would give every step a hidden class of its own.
  const steps = pieces.map((piece) => ({ channel, ...piece }));
  return steps.length > 0 ? [{ kind: channel, text, steps }] : [];
}

/** The events that are not the problem, steps or the answer, as flat text. */
export function contextOf({ events }: Pick<Trace, 'events'>): ContextItem[] {
  const context: ContextItem[] = [];
  let beforeStep = 0;
  for (const event of events) {
    if ('steps' in event && event.steps.length > 0) beforeStep += event.steps.length;
    else if (event.kind !== 'answer' && !(event.kind === 'user' && event.isProblem))
      context.push({ role: roleOf(event), text: event.text.text, beforeStep });
  }
  return context;
}

export function roleOf({ kind }: TraceEvent): ContextItem['role'] {
  if (kind === 'user' || kind === 'passage') return 'user';
  return kind === 'system' ? kind : kind === 'tool-result' ? 'tool' : 'assistant';
}
