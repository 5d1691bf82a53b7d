import { messageParts } from '../chat/message';
import type { Value } from '../tree/value';
import type { Api, Output } from './api';

/** `generateContent`, in the API's camel case or the Python SDK's snake case. A chunk is a small response. */
export const gemini: Api = {
  response: outputsOf,
  chunk: outputsOf,
  continues: (chunk) => !finishOf(chunk.at('candidates', 0)).exists,
};

function outputsOf(response: Value): Output[] | null {
  const first = response.at('candidates', 0);
  if (!first.has('content', 'parts') && !finishOf(first).exists) return null;
  const usage = response.firstOf('usageMetadata', 'usage_metadata');
  return response.at('candidates').items.map((candidate) => ({
    id: response.firstOf('responseId', 'response_id').text,
    model: response.firstOf('modelVersion', 'model_version').text,
    choice: candidate.at('index').number,
    parts: messageParts(candidate.at('content')),
    finish: finishOf(candidate),
    reasoningTokens: usage.firstOf('thoughtsTokenCount', 'thoughts_token_count').number,
  }));
}

function finishOf(candidate: Value): Value {
  return candidate.firstOf('finishReason', 'finish_reason');
}
