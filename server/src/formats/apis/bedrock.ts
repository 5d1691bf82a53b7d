import { messageParts } from '../chat/message';
import { usageIn } from '../chat/usage';
import { note, NOTES, type Part } from '../draft';
import type { Value } from '../tree/value';
import { callFragments, fragment, type Api } from './api';

/** Amazon Bedrock's Converse API. An event of its stream has one key, which names it. */
export const bedrock: Api = {
  response: (response) => {
    const message = response.at('output', 'message');
    if (!message.has('role')) return null;
    return [{ parts: messageParts(message), finish: response.at('stopReason'), usage: usageIn(response) }];
  },

  chunk: (event) => {
    const body = event.firstOf(...EVENTS);
    if (!body.exists) return null;
    const output = {
      opens: event.has('messageStart'),
      block: body.at('contentBlockIndex').text,
      parts: deltaParts(body.firstOf('delta', 'start')),
      finish: body.at('stopReason'),
    };
    return [output];
  },
};

const EVENTS = ['messageStart', 'contentBlockStart', 'contentBlockDelta', 'contentBlockStop', 'messageStop'];

function deltaParts(delta: Value): Part[] {
  const call = delta.at('toolUse');
  if (delta.has('reasoningContent', 'redactedContent')) return [note(NOTES.redacted)];
  return [
    ...fragment('thinking', delta.at('reasoningContent', 'text')),
    ...fragment('reply', delta.at('text')),
    ...callFragments(call.at('name'), call.at('input'), call.at('toolUseId').text),
  ];
}
