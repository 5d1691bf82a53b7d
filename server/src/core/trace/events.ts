import { groupBy } from '../text/group-by';
import { plainPassage, type Passage } from '../text/passage';
import type { Channel, ContextItem, Reasoning, Step, TraceEvent } from './trace';

type Texts = readonly string[];

export function fromEvents(events: readonly TraceEvent[]): Reasoning {
  const steps: Step[] = [];
  for (const event of events) if ('steps' in event) for (const step of event.steps) steps.push(step);
  const problem = events.find(isProblem)?.text ?? null;
  return { events, problem, steps, answer: events.findLast(({ kind }) => kind === 'answer')?.text ?? null };
}

/** A trace that no file holds. */
export function fromTexts(problem: string | null, steps: Texts, thinking: Texts = []): Reasoning {
  const given = (channel: Channel, texts: Texts): TraceEvent[] =>
    texts.map((text) => plainPassage(text)).flatMap((text) => stepsEvent(channel, text, [text]));
  const own = [...given('thinking', thinking), ...given('reply', steps)];
  const asked: TraceEvent = { kind: 'user', text: plainPassage(problem ?? ''), isProblem: true };
  return fromEvents(problem === null ? own : [asked, ...own]);
}

/** The model's text, cut into these steps. Without any, it is no event. */
export function stepsEvent(channel: Channel, text: Passage, pieces: readonly Passage[]): TraceEvent[] {
  const steps = pieces.map((piece) => ({ channel, ...piece }));
  return steps.length > 0 ? [{ kind: channel, text, steps }] : [];
}

/** A copy with any number of steps in the place of each, and perhaps another problem or answer. The context stays. */
export function rewritten<R extends Reasoning>(
  reasoning: R,
  stepsFor: (step: Step, index: number) => Step | readonly Step[],
  { problem = reasoning.problem, answer = reasoning.answer }: Partial<Reasoning> = {},
): R {
  const replacements = reasoning.steps.map(stepsFor);
  let next = 0;
  const events = reasoning.events.flatMap((event): TraceEvent | [] => {
    if (isProblem(event)) return problem ? { ...event, text: problem } : [];
    if (event.kind === 'answer') return answer ? { ...event, text: answer } : [];
    if (!isCut(event)) return event;
    const steps = replacements.slice(next, (next += event.steps.length)).flat();
    return steps.length > 0 ? { ...event, steps } : [];
  });
  return { ...reasoning, ...fromEvents(events) };
}

/** The events other than the problem, the steps and the answer, as flat text. */
export function contextOf({ events }: Reasoning): ContextItem[] {
  const context: ContextItem[] = [];
  let [beforeStep, passages] = [0, 0];
  for (const event of events) {
    if (isCut(event)) beforeStep += event.steps.length;
    else if (event.kind !== 'answer' && !isProblem(event))
      context.push({
        role: roleOf(event),
        text: event.text.text,
        beforeStep,
        ...(isFailure(event) && { failed: true }),
        ...(event.kind === 'passage' && { passage: passages++ }),
      });
  }
  return context;
}

/** Gives the context that came between a step and the one before it. */
export function contextByStep(reasoning: Reasoning): (step: number) => readonly ContextItem[] {
  const groups = groupBy(contextOf(reasoning), ({ beforeStep }) => beforeStep);
  return (step) => groups.get(step) ?? [];
}

export function roleOf({ kind }: TraceEvent): ContextItem['role'] {
  if (kind === 'user' || kind === 'given' || kind === 'passage') return 'user';
  return kind === 'system' ? kind : kind === 'tool-result' ? 'tool' : 'assistant';
}

export function isProblem(event: TraceEvent): boolean {
  return event.kind === 'user' && event.isProblem === true;
}

export function isCut(event: TraceEvent): event is Extract<TraceEvent, { readonly steps: unknown }> {
  return 'steps' in event && event.steps.length > 0;
}

function isFailure(event: TraceEvent): boolean {
  return event.kind === 'tool-result' && event.failed;
}
