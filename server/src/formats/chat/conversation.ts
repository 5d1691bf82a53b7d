import { sourceSpan } from '../../core/text/passage';
import type { Span } from '../../core/text/span';
import { splitThinking } from '../../core/trace/think-tags';
import { asContext, partsOf, type Draft, type Part } from '../draft';
import type { Value } from '../tree/value';
import { messageParts } from './message';
import { splitToolText } from './tool-text';

export function conversationParts(messages: Value): Part[] {
  return messages.items.flatMap((message) => messageParts(message, 'user'));
}

/** One run: the user's first message is the problem, and all that the model does is its own work. */
export function runParts(parts: readonly Part[]): Part[] {
  const firstOwn = parts.findIndex(isWork);
  const opening = parts.slice(0, firstOwn < 0 ? undefined : firstOwn);
  // Of several messages in a row the last asks, and those before it set the scene. The model may also greet first.
  const inOpening = opening.findLastIndex(isUsers);
  return withProblemAt(parts, inOpening < 0 ? parts.findIndex(isUsers) : inOpening);
}

/**
 * What a request sent. With tool use in it, that is a run so far. Otherwise its earlier turns may be examples, so they
 * are context, and the user's last message is the problem.
 */
export function promptParts(parts: readonly Part[]): Part[] {
  return usesTools(parts) ? runParts(parts) : lastTurn(parts);
}

/**
 * A conversation that uses tools, or was offered any, is one run. Any other is a series of problems, whose traces are
 * the last turn in which the model speaks, and each earlier one that passes the test.
 */
export function conversationDrafts(
  parts: readonly Part[],
  isTrace: (work: readonly Part[]) => boolean,
  hasTools = false,
): Draft[] {
  if (hasTools || usesTools(parts)) return parts.some(isWork) ? [{ parts: runParts(parts) }] : [];
  // The documents of a message stand before its text.
  const opens = (index: number): boolean =>
    ['user', 'passage'].includes(parts[index]?.kind ?? '') && parts[index - 1]?.kind !== 'passage';
  const starts = [...parts.keys()].filter((index) => index === 0 || opens(index));
  const spoken = starts
    .map((start, index) => ({ start, own: parts.slice(start, starts[index + 1]) }))
    .filter(({ own }) => own.some(isModelsOwn));
  const turns = spoken.filter(({ own }, index) => index === spoken.length - 1 || isTrace(own));
  return turns.map(({ start, own }) => ({
    parts: lastTurn(parts.slice(Math.max(0, start - MOST_EARLIER_PARTS), start + own.length)),
    span: turns.length > 1 ? spanOf(own) : undefined,
  }));
}

export function usesTools(parts: readonly Part[]): boolean {
  const isToolUse = ({ kind }: Part): boolean => kind === 'tool-call' || kind === 'tool-result';
  return parts.some((part) => (part.kind === 'reply' ? splitToolText(part.text) : [part]).some(isToolUse));
}

export function showsThinking(parts: readonly Part[]): boolean {
  const untagged = parts.flatMap<Part>((part) =>
    part.kind === 'reply' ? splitThinking(part.text).parts : part,
  );
  return untagged.some(({ kind }) => kind === 'thinking');
}

export function isModelsOwn({ kind }: Part): boolean {
  return ['thinking', 'reply', 'step', 'aside', 'tool-call'].includes(kind);
}

/** Every turn repeats the earlier ones as its context, which would grow with the square of their number. */
const MOST_EARLIER_PARTS = 200;

function isWork(part: Part): boolean {
  return isModelsOwn(part) && part.kind !== 'aside';
}

function isUsers({ kind }: Part): boolean {
  return kind === 'user';
}

function lastTurn(parts: readonly Part[]): Part[] {
  const asked = Math.max(0, parts.findLastIndex(isUsers));
  return [...asContext(parts.slice(0, asked), 'user'), ...withProblemAt(parts.slice(asked), 0)];
}

function withProblemAt(parts: readonly Part[], asked: number): Part[] {
  return parts.flatMap((part, index) =>
    index === asked && part.kind === 'user' ? partsOf('problem', part.text) : part,
  );
}

function spanOf(parts: readonly Part[]): Span {
  const spans = parts.flatMap((part) => (part.kind === 'note' ? [] : sourceSpan(part.text)));
  return spans.reduce((a, b) => ({ start: Math.min(a.start, b.start), end: Math.max(a.end, b.end) }));
}
