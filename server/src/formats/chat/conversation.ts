import { sourceSpan } from '../../core/text/passage';
import type { Span } from '../../core/text/span';
import { splitThinking } from '../../core/trace/think-tags';
import type { Draft, Part } from '../draft';
import { itemsOf, type MaybeValue } from '../tree/value';
import { messageParts } from './message';

export type Turn = Pick<Draft, 'problem' | 'parts' | 'span'>;

export function conversationParts(messages: MaybeValue): Part[] {
  return itemsOf(messages).flatMap((message) => messageParts(message, 'user'));
}

/** The user's last message is the problem. What came before it is context, and what follows is the model's work. */
export function lastTurn(parts: readonly Part[]): Turn {
  const asked = parts.findLastIndex(isQuestion);
  const question = parts[asked];
  return {
    problem: question?.kind === 'context' ? question.text : undefined,
    parts: [...parts.slice(0, Math.max(0, asked)).flatMap(asContext), ...parts.slice(asked + 1)],
  };
}

/** The last turn in which the model speaks, and each earlier one that passes the test. */
export function turnsOf(parts: readonly Part[], isTrace: (work: readonly Part[]) => boolean): Turn[] {
  const starts = [0, ...parts.flatMap((part, index) => (index > 0 && isQuestion(part) ? index : []))];
  const spoken = starts
    .map((start, index) => ({
      end: starts[index + 1] ?? parts.length,
      own: parts.slice(start, starts[index + 1]),
    }))
    .filter(({ own }) => own.some(isModelsOwn));
  const turns = spoken.filter(({ own }, index) => index === spoken.length - 1 || isTrace(own));
  return turns.map(({ end, own }) => ({
    ...lastTurn(parts.slice(Math.max(0, end - own.length - MOST_EARLIER_PARTS), end)),
    span: turns.length > 1 ? spanOf(own) : undefined,
  }));
}

export function showsThinking(parts: readonly Part[]): boolean {
  return parts.some(
    (part) =>
      part.kind === 'thinking' ||
      (part.kind === 'reply' && splitThinking(part.text).parts.some(({ channel }) => channel === 'thinking')),
  );
}

/** Every turn repeats the earlier ones as its context, which would grow with the square of their number. */
const MOST_EARLIER_PARTS = 200;

function isQuestion(part: Part): boolean {
  return part.kind === 'context' && part.role === 'user';
}

function isModelsOwn(part: Part): boolean {
  return part.kind === 'context' ? part.role === 'assistant' : part.kind !== 'note';
}

/** A model does not see its thinking from earlier turns. */
function asContext(part: Part): Part[] {
  if (part.kind === 'context') return [part];
  if (part.kind !== 'reply') return [];
  return splitThinking(part.text)
    .parts.filter(({ channel }) => channel === 'reply')
    .map(({ text }) => ({ kind: 'context', role: 'assistant', text }));
}

function spanOf(parts: readonly Part[]): Span {
  const spans = parts.flatMap((part) => (part.kind === 'note' ? [] : sourceSpan(part.text)));
  return spans.reduce((a, b) => ({ start: Math.min(a.start, b.start), end: Math.max(a.end, b.end) }));
}
