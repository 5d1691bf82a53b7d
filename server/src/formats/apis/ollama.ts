import { messageParts } from '../chat/message';
import type { Value } from '../tree/value';
import { fragment, type Api, type Output } from './api';

/** `/api/chat` and `/api/generate`. A streamed line is one token, shaped like a whole response. */
export const ollama: Api = {
  response: outputsOf,
  chunk: outputsOf,
  continues: (chunk) => !chunk.at('done').flag,
};

function outputsOf(response: Value): Output[] | null {
  const [message, done] = [response.at('message'), response.at('done')];
  const speaks = message.has('role') || (response.has('model') && response.at('response').type === 'string');
  if (done.type !== 'boolean' || !speaks) return null;
  const parts = [
    // A message drops thinking that is only white space, which a token may be.
    ...(message.at('thinking').text?.trim() ? [] : fragment('thinking', message.at('thinking'))),
    ...messageParts(message),
    ...fragment('thinking', response.at('thinking')),
    ...fragment('reply', response.at('response')),
  ];
  const finish = done.flag ? response.at('done_reason').or(done) : undefined;
  return [{ model: response.at('model').text, parts, finish }];
}
