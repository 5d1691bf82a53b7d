import { isCutOff } from '../chat/finish-reason';
import { messageParts } from '../chat/message';
import type { Part } from '../draft';
import { at, flagOf, textOf, type Value } from '../tree/value';
import { fragment, type Api } from './api';

/** `/api/chat` and `/api/generate`. A streamed line is one token, shaped like a whole response. */
export const ollama: Api = {
  outputs: (response) => {
    if (!isOllama(response)) return null;
    const parts = [...messageParts(at(response, 'message')), ...generatedParts(response)];
    return [
      {
        id: undefined,
        model: textOf(at(response, 'model')),
        parts,
        cutOff: isCutOff(at(response, 'done_reason')),
      },
    ];
  },

  deltas: (chunk) => {
    if (!isOllama(chunk)) return null;
    const message = at(chunk, 'message');
    const parts = [
      ...fragment('thinking', at(message, 'thinking')),
      ...messageParts(message).filter(({ kind }) => kind !== 'thinking'),
      ...generatedParts(chunk),
    ];
    const finish = flagOf(at(chunk, 'done')) ? (at(chunk, 'done_reason') ?? at(chunk, 'done')) : undefined;
    return [{ model: textOf(at(chunk, 'model')), parts, finish }];
  },

  continues: (chunk) => flagOf(at(chunk, 'done')) === false,
};

function isOllama(value: Value): boolean {
  const speaks =
    at(value, 'message', 'role') ?? (at(value, 'model') && at(value, 'response')?.type === 'string');
  return at(value, 'done')?.type === 'boolean' && Boolean(speaks);
}

function generatedParts(value: Value): Part[] {
  return [...fragment('thinking', at(value, 'thinking')), ...fragment('reply', at(value, 'response'))];
}
