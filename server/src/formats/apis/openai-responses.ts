import { isCutOff } from '../chat/finish-reason';
import { messageParts } from '../chat/message';
import { NOTES, type Part } from '../draft';
import { at, itemsOf, textOf, type MaybeValue, type Value } from '../tree/value';
import { fragment, type Api } from './api';

export const openAiResponses: Api = {
  outputs: (response) => {
    const firstType = textOf(at(response, 'output', 0, 'type'));
    const isResponse =
      textOf(at(response, 'object')) === 'response' || firstType === 'reasoning' || firstType === 'message';
    if (!isResponse) return null;
    const cutOff = isCutOff(at(response, 'status')) || at(response, 'incomplete_details') !== undefined;
    return [
      {
        id: textOf(at(response, 'id')),
        model: textOf(at(response, 'model')),
        parts: outputParts(response),
        cutOff,
      },
    ];
  },

  deltas: (event) => {
    const type = textOf(at(event, 'type'));
    if (!type?.startsWith('response.')) return null;
    const response = at(event, 'response');
    const ends = LAST_EVENTS.has(type);
    const whole = ends ? outputParts(response) : [];
    return [
      {
        id: textOf(at(response, 'id')),
        model: textOf(at(response, 'model')),
        opens: type === 'response.created',
        block: ['output_index', 'summary_index', 'content_index'].map((key) => textOf(at(event, key))).join(),
        parts: deltaParts(type, event),
        finish: ends ? (at(response, 'status') ?? event) : undefined,
        whole: whole.length > 0 ? whole : undefined,
      },
    ];
  },
};

const LAST_EVENTS = new Set(['response.completed', 'response.incomplete']);

function outputParts(response: MaybeValue): Part[] {
  return itemsOf(at(response, 'output')).flatMap((item) => messageParts(item));
}

function deltaParts(type: string, event: Value): Part[] {
  const delta = at(event, 'delta');
  switch (type) {
    case 'response.output_text.delta':
      return fragment('reply', delta);
    case 'response.reasoning_text.delta':
      return fragment('thinking', delta);
    case 'response.reasoning_summary_text.delta':
      return [...fragment('thinking', delta), { kind: 'note', note: NOTES.summary }];
    default:
      return [];
  }
}
