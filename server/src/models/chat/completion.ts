import { text as joined } from 'node:stream/consumers';
import { createParser } from 'eventsource-parser';
import type { Response } from 'undici';
import { z } from 'zod';
import {
  ChatError,
  refusalError,
  type ChatReply,
  type ChosenToken,
  type TokenCount,
} from '../../protocol/chat';
import type { Endpoint } from '../../protocol/endpoints';
import { droppedError, textOf } from './http';
import { embeddedError } from './server-errors';
import { callPiece, joinCalls } from './tool-calls';

export const RIVAL_TOKENS = 5;

const END_OF_STREAM = '[DONE]';

const words = z.string().nullish();
const chance = z.object({ token: z.string(), logprob: z.number() });
/** Mistral's content may be a list of these, in which thinking has a list of its own. */
const textChunk = z.object({ text: words });
const chunks = z.array(textChunk.extend({ thinking: z.array(textChunk).nullish() }));
const content = z.union([chunks, words.transform((text) => [{ text, thinking: null }])]);
const message = z.object({
  content: content.optional(),
  refusal: words,
  reasoning_content: words,
  reasoning: words,
  tool_calls: z.array(callPiece).nullish(),
});
/** Ollama's own API has the same shape. */
export const chosenToken = chance
  .extend({ top_logprobs: z.array(chance).default([]) })
  .transform(({ top_logprobs, ...chosen }): ChosenToken => ({ ...chosen, rivals: top_logprobs }));
const logprobs = z.object({ content: z.array(chosenToken) });
const choiceSchema = z.object({
  message: message.nullish(),
  delta: message.nullish(),
  finish_reason: words,
  logprobs: logprobs.nullish().catch(null),
});

/** A whole completion, or a chunk of a streamed one. Extras that are malformed do not spoil the text. */
const partSchema = z.object({
  error: z.unknown().optional(),
  choices: z.array(choiceSchema).nullish(),
  usage: z.object({ prompt_tokens: z.number(), completion_tokens: z.number() }).nullish().catch(null),
});

/** Reads a chat completion, streamed or not: some servers ignore `stream`. */
export async function readCompletion(
  response: Response,
  endpoint: Endpoint,
  onText: (piece: string) => void,
): Promise<ChatReply> {
  const isStream = response.headers.get('content-type')?.includes('text/event-stream') === true;
  const tokens: ChosenToken[] = [];
  const callPieces: z.infer<typeof callPiece>[] = [];
  let [text, thinking, refusal] = ['', '', ''];
  let finish = isStream ? null : 'stop';
  let usage: TokenCount | undefined;
  for await (const data of partsOf(
    textOf(response, () => onText('')),
    isStream,
  )) {
    if (data === END_OF_STREAM) {
      finish ??= 'stop';
      break;
    }
    const part = parsePart(data, partSchema);
    if (part.error) throw embeddedError(part.error, endpoint);
    const choice = part.choices?.[0];
    const said = choice?.delta ?? choice?.message;
    const given = said?.content ?? [];
    const thought =
      said?.reasoning_content ?? said?.reasoning ?? spelt(given.flatMap((each) => each.thinking ?? []));
    const piece = spelt(given);
    refusal += said?.refusal ?? '';
    if (thought + piece !== '') onText(thought + piece);
    callPieces.push(...(said?.tool_calls ?? []));
    thinking += thought;
    text += piece;
    finish = choice?.finish_reason ?? finish;
    for (const chosen of choice?.logprobs?.content ?? []) tokens.push(chosen);
    if (part.usage)
      usage = { inputTokens: part.usage.prompt_tokens, outputTokens: part.usage.completion_tokens };
  }
  if (finish === null) throw droppedError();
  if (refusal.trim() !== '' || finish === 'refusal') throw refusalError(refusal || text);
  if (finish === 'content_filter') throw new ChatError('rejected', "The server's filter stopped the reply.");
  const [isCutOff, calls] = [finish === 'length' || finish === 'model_length', joinCalls(callPieces)];
  return { text, thinking, isCutOff, usage, tokens, ...(calls.length > 0 && { calls }) };
}

function spelt(given: readonly z.infer<typeof textChunk>[]): string {
  return given.map(({ text }) => text ?? '').join('');
}

async function* partsOf(body: AsyncIterable<string>, isStream: boolean): AsyncGenerator<string> {
  if (!isStream) {
    yield await joined(body);
    return;
  }
  const parts: string[] = [];
  const parser = createParser({ onEvent: ({ data }) => parts.push(data.trim()) });
  for await (const text of body) {
    parser.feed(text);
    yield* parts.splice(0).filter((part) => part !== '');
  }
}

export function parsePart<Part>(data: string, schema: z.ZodType<Part>): Part {
  try {
    return schema.parse(JSON.parse(data));
  } catch {
    throw new ChatError('busy', "The server's reply is not a chat completion.");
  }
}
