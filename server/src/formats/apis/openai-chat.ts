import { messageParts, THINKING_KEYS } from '../chat/message';
import { note, NOTES, type Part } from '../draft';
import type { Value } from '../tree/value';
import { callFragments, fragment, namesOf, type Api } from './api';

/** Chat Completions and the servers that copy it, and the older Completions, whose choices hold bare text. */
export const openAiChat: Api = {
  response: (response) => {
    const first = response.at('choices', 0);
    const isCompletion = response.at('object').text === 'text_completion' || first.has('finish_reason');
    if (!first.has('message') && !(isCompletion && first.has('text'))) return null;
    return response.at('choices').items.map((choice) => ({
      ...namesOf(response),
      parts: [...messageParts(choice.at('message')), ...fragment('reply', choice.at('text'))],
      finish: choice.firstOf('finish_reason', 'stop_reason'),
    }));
  },

  chunk: (chunk) => {
    const isChunk = chunk.at('object').text === 'chat.completion.chunk' || chunk.has('choices', 0, 'delta');
    if (!isChunk || chunk.has('choices', 0, 'message')) return null;
    return chunk.at('choices').items.flatMap((choice) => {
      const sample = { ...namesOf(chunk), choice: choice.at('index').number };
      const calls = choice.at('delta', 'tool_calls').items.map((call) => ({
        ...sample,
        block: call.at('index').text,
        parts: callFragments(
          call.at('function', 'name'),
          call.at('function', 'arguments'),
          call.at('id').text,
        ),
      }));
      const finish = choice.at('finish_reason').text ? choice.at('finish_reason') : undefined;
      return [
        { ...sample, parts: deltaParts(choice.at('delta')) },
        ...calls,
        { ...sample, parts: [], finish },
      ];
    });
  },
};

const DETAIL_NOTES = new Map([
  ['reasoning.summary', note(NOTES.summary)],
  ['reasoning.encrypted', note(NOTES.encrypted)],
]);

function deltaParts(delta: Value): Part[] {
  const details = delta.at('reasoning_details').items;
  const plain = THINKING_KEYS.map((key) => delta.at(key)).find(({ text }) => text);
  const thoughts = plain ? [plain] : details.map((detail) => detail.firstOf('text', 'summary'));
  const blocks = delta
    .at('content')
    .items.flatMap((block) => [
      ...block.at('thinking').items.flatMap((each) => fragment('thinking', each.at('text'))),
      ...fragment('reply', block.at('text')),
    ]);
  return [
    ...thoughts.flatMap((thought) => fragment('thinking', thought)),
    ...blocks,
    ...fragment('reply', delta.at('content')),
    ...details.flatMap((detail) => DETAIL_NOTES.get(detail.at('type').text ?? '') ?? []),
  ];
}
