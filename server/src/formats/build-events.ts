import type { Passage } from '../core/text/passage';
import { isCut, stepsEvent } from '../core/trace/events';
import { passagesOf } from '../core/trace/passages';
import { splitReply } from '../core/trace/reply';
import { splitSteps } from '../core/trace/split-steps';
import type { ToolCall, TraceEvent } from '../core/trace/trace';
import { isRun } from '../core/trace/turns';
import { shownCall, type CallPart, type Part, type ResultPart } from './draft';
import { pairCalls, resultOf } from './pair-calls';
import { heldPassages } from './passages/found';
import { inSentences } from './passages/reply';

/** Cuts the model's text into steps, and makes each call a step with its result. */
export function buildEvents(
  given: readonly Part[],
  answer: Passage | null = null,
  isLabelled = false,
): TraceEvent[] {
  const { parts, results } = pairCalls(given.filter(({ kind }) => kind !== 'note'));
  const held = heldPassages({ parts, results });
  const events: TraceEvent[] = [];
  const calls = new Map<Part | undefined, ToolCall>();
  for (const [index, part] of parts.entries()) {
    const passages = held.has(part) && { passages: held.get(part) };
    if (part.kind === 'tool-call') {
      const call = callOf(part, results.get(part));
      const text = shownCall(part);
      calls.set(results.get(part), call);
      events.push({ kind: part.kind, text, steps: [{ channel: 'reply', ...text, call }] });
    } else if (part.kind === 'tool-result') {
      events.push({ kind: part.kind, ...resultOf(part), call: calls.get(part) ?? null, ...passages });
    } else if (part === parts.at(-1) && part.kind === 'reply' && !answer) {
      const reply = splitReply(part.text, events.some(isCut));
      // In a run every reply is a step, however short. So is one that has a label.
      if (reply.steps.length === 0 && (isLabelled || isRun({ events }))) events.push(...eventOf(part));
      else {
        events.push(...stepsEvent('reply', reply.body, reply.steps));
        answer = reply.answer;
      }
    } else if (part.kind === 'reply' && parts[index + 1]?.kind === 'user') {
      events.push(...stepsEvent('reply', part.text, turnEndSteps(part.text)));
    } else if (part.kind !== 'note')
      events.push(...eventOf(part).map((event) => ({ ...event, ...passages })));
  }
  if (answer) events.push({ kind: 'answer', text: answer });
  const hasPassages = passagesOf({ events }).length > 0;
  // An agent that gives its answer to a tool has no reply.
  const isSubmitted =
    answer !== null && events.findLast(isCut)?.kind === 'tool-call' && parts.at(-1)?.kind !== 'reply';
  const cut =
    hasPassages && !isSubmitted && !parts.some(isGivenStep) ? inSentences(events, isLabelled) : events;
  return hasPassages || isRun({ events }) ? withAnswerMarked(cut) : cut;
}

function isGivenStep(part: Part): boolean {
  return part.kind === 'step' && part.channel !== 'thinking';
}

/** A reply that ends a turn is cut as the last one is, but its closing answer is a step too. */
function turnEndSteps(text: Passage): readonly Passage[] {
  const { steps, answer } = splitReply(text, false);
  return steps.length > 0 && answer ? [...steps, answer] : splitSteps(text);
}

function callOf(
  { name, arguments: given, id, isFreeText }: CallPart,
  result: ResultPart | undefined,
): ToolCall {
  return {
    name,
    arguments: given,
    id,
    ...(isFreeText && { isFreeText }),
    result: result ? resultOf(result) : null,
  };
}

function eventOf(part: Exclude<Part, { kind: 'note' | 'tool-call' | 'tool-result' }>): TraceEvent[] {
  const { kind, text } = part;
  if (kind === 'step') return stepsEvent(part.channel ?? 'reply', text, [text]);
  if (kind === 'thinking' || kind === 'reply') return stepsEvent(kind, text, splitSteps(text));
  if (kind === 'aside') return [{ kind: 'reply', text, steps: [] }];
  return [kind === 'problem' ? { kind: 'user', text, isProblem: true } : { kind, text }];
}

function withAnswerMarked(events: TraceEvent[]): TraceEvent[] {
  const index = events.findLastIndex(isCut);
  const last = events[index];
  if (last?.kind !== 'reply' || events[index - 1]?.kind === 'reply' || events.at(-1)?.kind === 'answer')
    return events;
  const [step, another] = last.steps;
  const followsWork = isRun({ events }) || events.findIndex(isCut) < index;
  if (!step || another || splitReply(step, followsWork).steps.length > 0) return events;
  return events.with(index, { ...last, steps: [{ ...step, isAnswer: true }] });
}
