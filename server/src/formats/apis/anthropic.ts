import { isToolResult } from '../chat/blocks';
import { toolResult } from '../chat/calls';
import { messageParts } from '../chat/message';
import { roleName, unwrapped } from '../chat/roles';
import { note, NOTES, type Part } from '../draft';
import { finishIn } from '../endings';
import type { Value } from '../tree/value';
import { callFragments, fragment, namesOf, type Api } from './api';

/** The Messages API. Its response is simply an assistant's message, so this reads any such message too. */
export const anthropic: Api = {
  response: (response) => {
    if (!['assistant', 'ai'].includes(roleName(response) ?? '')) return null;
    const message = unwrapped(response);
    return [{ ...namesOf(message), parts: messageParts(response), finish: finishIn(message) }];
  },

  chunk: (event) => {
    const type = event.at('type').text ?? '';
    if (!EVENT.test(type)) return null;
    if (type === 'message_stop') return [];
    const output = {
      ...namesOf(event.at('message')),
      opens: type === 'message_start',
      block: event.at('index').text,
      parts: blockParts(event.firstOf('content_block', 'delta')),
      finish: event.at('delta', 'stop_reason'),
    };
    return [output];
  },
};

const EVENT = /^(?:message|content_block)_(?:start|delta|stop)$/;

function blockParts(block: Value): Part[] {
  if (block.at('type').text === 'redacted_thinking') return [note(NOTES.redacted)];
  if (isToolResult(block)) return [toolResult(block)];
  return [
    ...fragment('thinking', block.at('thinking')),
    ...fragment('reply', block.at('text')),
    ...callFragments(block.at('name'), block.at('partial_json'), block.at('id').text),
  ];
}
