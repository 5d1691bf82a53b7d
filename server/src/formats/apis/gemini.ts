import { isCutOff } from '../chat/finish-reason';
import { messageParts } from '../chat/message';
import { firstOf, at, itemsOf, numberOf, textOf, type MaybeValue, type Value } from '../tree/value';
import { notingWithheld, type Api } from './api';

/** `generateContent`, in the API's camel case or the Python SDK's snake case. A chunk is a small response. */
export const gemini: Api = {
  outputs: (response) => {
    const usage = firstOf(response, 'usageMetadata', 'usage_metadata');
    const thoughtTokens = firstOf(usage, 'thoughtsTokenCount', 'thoughts_token_count');
    return (
      candidatesOf(response)?.map((candidate) => ({
        ...namesOf(response),
        parts: notingWithheld(messageParts(at(candidate, 'content')), thoughtTokens),
        cutOff: isCutOff(finishOf(candidate)),
      })) ?? null
    );
  },

  deltas: (chunk) =>
    candidatesOf(chunk)?.map((candidate) => ({
      ...namesOf(chunk),
      choice: numberOf(at(candidate, 'index')),
      parts: messageParts(at(candidate, 'content')),
      finish: finishOf(candidate),
    })) ?? null,

  continues: (chunk) => finishOf(at(chunk, 'candidates', 0)) === undefined,
};

function candidatesOf(response: Value): readonly Value[] | undefined {
  const candidates = itemsOf(at(response, 'candidates'));
  return (at(candidates[0], 'content', 'parts') ?? finishOf(candidates[0])) ? candidates : undefined;
}

function namesOf(response: Value): { id: string | undefined; model: string | undefined } {
  return {
    id: textOf(firstOf(response, 'responseId', 'response_id')),
    model: textOf(firstOf(response, 'modelVersion', 'model_version')),
  };
}

function finishOf(candidate: MaybeValue): MaybeValue {
  return firstOf(candidate, 'finishReason', 'finish_reason');
}
