import { sourceSpan } from '../../core/text/passage';
import type { Span } from '../../core/text/span';
import { splitThinking } from '../../core/trace/think-tags';
import { isContext, partsOf, type Draft, type Part } from '../draft';
import type { Value } from '../tree/value';
import { messageParts } from './message';

export function conversationParts(messages: Value): Part[] {
  return messages.items.flatMap((message) => messageParts(message, 'user'));
}

/** The user's last message is the problem. What came before it is context, and what follows is the model's work. */
export function lastTurn(parts: readonly Part[]): Part[] {
  const asked = parts.findLastIndex(({ kind }) => kind === 'user');
  return parts.flatMap((part, index) => {
    if (index === asked && part.kind === 'user') return partsOf('problem', part.text);
    return index < asked ? asContext(part) : part;
  });
}

/** The last turn in which the model speaks, and each earlier one that passes the test. */
export function turnsOf(parts: readonly Part[], isTrace: (work: readonly Part[]) => boolean): Draft[] {
  const starts = [...parts.keys()].filter((index) => index === 0 || parts[index]?.kind === 'user');
  const spoken = starts
    .map((start, index) => ({ start, own: parts.slice(start, starts[index + 1]) }))
    .filter(({ own }) => own.some(isModelsOwn));
  const turns = spoken.filter(({ own }, index) => index === spoken.length - 1 || isTrace(own));
  return turns.map(({ start, own }) => ({
    parts: lastTurn(parts.slice(Math.max(0, start - MOST_EARLIER_PARTS), start + own.length)),
    span: turns.length > 1 ? spanOf(own) : undefined,
  }));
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

/** A model does not see its thinking from earlier turns. */
function asContext(part: Part): Part[] {
  if (part.kind !== 'reply') return isContext(part) ? [part] : [];
  return splitThinking(part.text).parts.flatMap(({ kind, text }) =>
    kind === 'reply' ? partsOf('aside', text) : [],
  );
}

function spanOf(parts: readonly Part[]): Span {
  const spans = parts.flatMap((part) => (part.kind === 'note' ? [] : sourceSpan(part.text)));
  return spans.reduce((a, b) => ({ start: Math.min(a.start, b.start), end: Math.max(a.end, b.end) }));
}
