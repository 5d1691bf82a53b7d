import { messageParts } from '../chat/message';
import { note, NOTES, type Part } from '../draft';
import type { Value } from '../tree/value';
import { fragment, namesOf, type Api } from './api';

export const openAiResponses: Api = {
  response: (response) => {
    const firstType = response.at('output', 0, 'type').text ?? '';
    if (response.at('object').text !== 'response' && !['reasoning', 'message'].includes(firstType))
      return null;
    const cutOff = response.has('incomplete_details');
    return [{ ...namesOf(response), parts: outputParts(response), finish: response.at('status'), cutOff }];
  },

  chunk: (event) => {
    const type = event.at('type').text;
    if (!type?.startsWith('response.')) return null;
    const response = event.at('response');
    if (type === 'response.completed' || type === 'response.incomplete') {
      const finish = response.at('status').or(event);
      return [{ ...namesOf(response), parts: outputParts(response), isWhole: true, finish }];
    }
    const block = ['output_index', 'summary_index', 'content_index'].map((key) => event.at(key).text).join();
    const parts = deltaParts(type, event.at('delta'));
    return [{ ...namesOf(response), opens: type === 'response.created', block, parts }];
  },
};

function outputParts(response: Value): Part[] {
  return response.at('output').items.flatMap((item) => messageParts(item));
}

function deltaParts(type: string, delta: Value): Part[] {
  if (type === 'response.output_text.delta') return fragment('reply', delta);
  if (type === 'response.reasoning_text.delta') return fragment('thinking', delta);
  const isSummary = type === 'response.reasoning_summary_text.delta';
  return isSummary ? [...fragment('thinking', delta), note(NOTES.summary)] : [];
}
