import { isCutOff } from '../chat/finish-reason';
import { messageParts } from '../chat/message';
import { NOTES, type Part } from '../draft';
import { at, textOf, type MaybeValue } from '../tree/value';
import { fragment, type Api } from './api';

/** The Messages API. Its response is simply an assistant's message, so this reads any such message too. */
export const anthropic: Api = {
  outputs: (response) => {
    if (textOf(at(response, 'role')) !== 'assistant') return null;
    return [
      {
        id: textOf(at(response, 'id')),
        model: textOf(at(response, 'model')),
        parts: messageParts(response),
        cutOff: isCutOff(at(response, 'stop_reason')),
      },
    ];
  },

  deltas: (event) => {
    const type = textOf(at(event, 'type')) ?? '';
    if (!EVENT.test(type)) return null;
    if (type === 'message_stop') return [];
    return [
      {
        id: textOf(at(event, 'message', 'id')),
        model: textOf(at(event, 'message', 'model')),
        opens: type === 'message_start',
        block: textOf(at(event, 'index')),
        parts: blockParts(at(event, 'content_block') ?? at(event, 'delta')),
        finish: at(event, 'delta', 'stop_reason'),
      },
    ];
  },
};

const EVENT = /^(?:message|content_block)_(?:start|delta|stop)$/;

function blockParts(block: MaybeValue): Part[] {
  if (textOf(at(block, 'type')) === 'redacted_thinking') return [{ kind: 'note', note: NOTES.redacted }];
  return [
    ...fragment('thinking', at(block, 'thinking')),
    ...fragment('reply', at(block, 'text')),
    ...fragment('call', at(block, 'name') ?? at(block, 'partial_json')),
  ];
}
