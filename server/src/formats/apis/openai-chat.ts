import { isCutOff } from '../chat/finish-reason';
import { messageParts } from '../chat/message';
import { NOTES, type Part } from '../draft';
import { at, firstOf, itemsOf, numberOf, textOf, type MaybeValue } from '../tree/value';
import { fragment, notingWithheld, type Api } from './api';

/** Chat Completions and the servers that copy it, and the older Completions, whose choices hold bare text. */
export const openAiChat: Api = {
  outputs: (response) => {
    const choices = itemsOf(at(response, 'choices'));
    const isCompletion =
      textOf(at(response, 'object')) === 'text_completion' || at(choices[0], 'finish_reason');
    if (!at(choices[0], 'message') && !(isCompletion && at(choices[0], 'text'))) return null;
    const reasoningTokens = at(response, 'usage', 'completion_tokens_details', 'reasoning_tokens');
    return choices.map((choice) => ({
      id: textOf(at(response, 'id')),
      model: textOf(at(response, 'model')),
      parts: notingWithheld(
        [...messageParts(at(choice, 'message')), ...fragment('reply', at(choice, 'text'))],
        reasoningTokens,
      ),
      cutOff: isCutOff(firstOf(choice, 'finish_reason', 'stop_reason')),
    }));
  },

  deltas: (chunk) => {
    const choices = itemsOf(at(chunk, 'choices'));
    const isChunk = textOf(at(chunk, 'object')) === 'chat.completion.chunk' || at(choices[0], 'delta');
    if (!isChunk || at(choices[0], 'message')) return null;
    return choices.map((choice) => ({
      id: textOf(at(chunk, 'id')),
      model: textOf(at(chunk, 'model')),
      choice: numberOf(at(choice, 'index')),
      parts: deltaParts(at(choice, 'delta')),
      finish: textOf(at(choice, 'finish_reason')) ? at(choice, 'finish_reason') : undefined,
    }));
  },
};

const DETAIL_NOTES = new Map([
  ['reasoning.summary', NOTES.summary],
  ['reasoning.encrypted', NOTES.encrypted],
]);

function deltaParts(delta: MaybeValue): Part[] {
  const details = itemsOf(at(delta, 'reasoning_details'));
  const spellings = [
    ...['reasoning_content', 'reasoning', 'thinking', 'reasoning_text'].map((key) =>
      fragment('thinking', at(delta, key)),
    ),
    details.flatMap((detail) => fragment('thinking', firstOf(detail, 'text', 'summary'))),
  ];
  const blocks = itemsOf(at(delta, 'content')).flatMap((block) => [
    ...itemsOf(at(block, 'thinking')).flatMap((each) => fragment('thinking', at(each, 'text'))),
    ...fragment('reply', at(block, 'text')),
  ]);
  const notes = details.flatMap((detail) => DETAIL_NOTES.get(textOf(at(detail, 'type')) ?? '') ?? []);
  return [
    ...(spellings.find((parts) => parts.length > 0) ?? []),
    ...blocks,
    ...fragment('reply', at(delta, 'content')),
    ...itemsOf(at(delta, 'tool_calls')).flatMap((call) =>
      ['name', 'arguments'].flatMap((key) => fragment('call', at(call, 'function', key))),
    ),
    ...notes.map((note): Part => ({ kind: 'note', note })),
  ];
}
