import { isItem } from '../chat/blocks';
import { messageParts } from '../chat/message';
import { note, NOTES, type Part } from '../draft';
import { ABSENT, type Value } from '../tree/value';
import { callFragments, fragment, namesOf, type Api, type Output } from './api';

export const openAiResponses: Api = {
  response: (response) => {
    const first = response.at('output', 0);
    const holdsItems = first.at('type').text === 'message' || isItem(first);
    if (response.at('object').text !== 'response' && !holdsItems) return null;
    return [{ ...wholeOutput(response), cutOff: response.has('incomplete_details') }];
  },

  chunk: (event) => {
    const type = event.at('type').text;
    if (!type?.startsWith('response.')) return null;
    const response = event.at('response');
    if (LAST_EVENT.test(type)) {
      const whole = wholeOutput(response);
      return [{ ...whole, isWhole: true, finish: whole.finish?.or(event) }];
    }
    const block = ['output_index', 'summary_index', 'content_index'].map((key) => event.at(key).text).join();
    const parts = event.has('item') ? itemParts(type, event.at('item')) : deltaParts(type, event.at('delta'));
    return [{ ...namesOf(response), opens: type === 'response.created', block, parts }];
  },
};

const ARGUMENTS_DELTA = /_call_(?:arguments|input)\.delta$/;
const LAST_EVENT = /^response\.(?:completed|incomplete|failed)$/;

function wholeOutput(response: Value): Output {
  return {
    ...namesOf(response),
    parts: response.at('output').items.flatMap((item) => messageParts(item)),
    finish: response.at('incomplete_details', 'reason').or(response.at('status')),
  };
}

/** A call comes when it opens, so that a stream that breaks off still has it, and again when it is done. */
function itemParts(type: string, item: Value): Part[] {
  const parts = messageParts(item).filter(({ kind }) => kind === 'tool-call' || kind === 'tool-result');
  return type.endsWith('.done') ? parts : parts.filter(({ kind }) => kind === 'tool-call');
}

function deltaParts(type: string, delta: Value): Part[] {
  if (type === 'response.output_text.delta') return fragment('reply', delta);
  if (type === 'response.reasoning_text.delta') return fragment('thinking', delta);
  if (ARGUMENTS_DELTA.test(type)) return callFragments(ABSENT, delta);
  const isSummary = type === 'response.reasoning_summary_text.delta';
  return isSummary ? [...fragment('thinking', delta), note(NOTES.summary)] : [];
}
