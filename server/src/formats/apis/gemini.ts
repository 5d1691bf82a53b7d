import { messageParts } from '../chat/message';
import { usageIn } from '../chat/usage';
import { note, NOTES } from '../draft';
import type { Value } from '../tree/value';
import type { Api, Output } from './api';

/** `generateContent`, in the API's camel case or the Python SDK's snake case. A chunk is a small response. */
export const gemini: Api = {
  response: outputsOf,
  chunk: outputsOf,
  continues: (chunk) => chunk.has('candidates', 0) && !finishOf(chunk.at('candidates', 0)).exists,
};

function outputsOf(response: Value): Output[] | null {
  const first = response.at('candidates', 0);
  const blocked = response.named(['promptfeedback']).named(['blockreason']);
  if (!first.has('content', 'parts') && !finishOf(first).exists && !blocked.exists) return null;
  const names = {
    id: response.firstOf('responseId', 'response_id').text,
    model: response.firstOf('modelVersion', 'model_version').text,
    usage: usageIn(response),
  };
  if (!first.exists) return [{ ...names, parts: [note(NOTES.blocked)], finish: blocked, cutOff: true }];
  return response.at('candidates').items.map((candidate) => ({
    ...names,
    choice: candidate.at('index').number,
    parts: messageParts(candidate.at('content')),
    finish: finishOf(candidate),
  }));
}

function finishOf(candidate: Value): Value {
  return candidate.firstOf('finishReason', 'finish_reason');
}
