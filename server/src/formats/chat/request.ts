import type { Part } from '../draft';
import { firstOf, at, oneOrMany, passageOf, type MaybeValue } from '../tree/value';
import { messageParts, systemParts } from './message';

/** The conversation that a request to any vendor sends. */
export function requestParts(request: MaybeValue): Part[] {
  const system = [request, at(request, 'config')]
    .map((holder) => firstOf(holder, 'system', 'instructions', 'systemInstruction', 'system_instruction'))
    .find((each) => each !== undefined);
  const messages = oneOrMany(conversationOf(request)).flatMap((message): Part[] => {
    const text = passageOf(message);
    return text ? [{ kind: 'context', role: 'user', text }] : messageParts(message, 'user');
  });
  return [...systemParts(system), ...messages];
}

export function conversationOf(request: MaybeValue): MaybeValue {
  return firstOf(request, 'messages', 'contents', 'input', 'prompt');
}
