import { messageParts } from '../chat/message';
import { note, NOTES, type Part } from '../draft';
import type { Value } from '../tree/value';
import { callFragments, fragment, namesOf, type Api } from './api';

/** Gemini's Interactions API. Its `steps` were at first called `outputs`. */
export const geminiInteractions: Api = {
  response: (response) => {
    const steps = response.firstOf('steps', 'outputs');
    const isInteraction =
      response.at('object').text === 'interaction' ||
      (response.has('status') && steps.items.some((step) => STEP_TYPE.test(step.at('type').text ?? '')));
    if (!isInteraction) return null;
    const parts = steps.items.flatMap((step) => messageParts(step));
    return [{ ...namesOf(response), parts, finish: response.at('status') }];
  },

  chunk: (event) => {
    const type = event.at('event_type').text ?? '';
    if (!EVENT.test(type)) return null;
    const interaction = event.at('interaction');
    const output = {
      ...namesOf(interaction),
      opens: /^interaction\.(?:created|start)$/.test(type),
      block: event.at('index').text,
      parts: event.has('step') ? openingParts(event.at('step')) : deltaParts(event.at('delta')),
      finish: type.startsWith('interaction.complete') ? interaction.at('status').or(event) : undefined,
    };
    return [output];
  },
};

const STEP_TYPE = /^(?:thought|model_output)$/;
const EVENT = /^(?:interaction|step|content)\.\w+$/;

/** A call opens with empty arguments, which its deltas then spell out. */
function openingParts(step: Value): Part[] {
  if (step.at('type').text !== 'function_call' || step.at('arguments').fields.length > 0)
    return messageParts(step).filter((part) => part.kind !== 'note' || part.note === NOTES.summary);
  return callFragments(step.at('name'), step.at('arguments'), step.at('id').text);
}

function deltaParts(delta: Value): Part[] {
  const type = delta.at('type').text ?? '';
  if (type === 'text') return fragment('reply', delta.at('text'));
  if (type === 'thought_summary')
    return [...fragment('thinking', delta.at('content', 'text')), note(NOTES.summary)];
  if (type === 'thought_signature') return [note(NOTES.encrypted)];
  if (type.startsWith('arguments'))
    return callFragments(delta.at('name'), delta.firstOf('arguments', 'partial_arguments'));
  return delta.exists ? messageParts(delta) : [];
}
