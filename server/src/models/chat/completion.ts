import { EventSourceParserStream } from 'eventsource-parser/stream';
import { z } from 'zod';
import {
  ChatError,
  refusalError,
  type ChatReply,
  type ChosenToken,
  type TokenCount,
} from '../../protocol/chat';
import type { Endpoint } from '../../protocol/endpoints';
import { droppedError } from './http';
import { embeddedError } from './server-errors';

const END_OF_STREAM = '[DONE]';

const words = z.string().nullish();
const chance = z.object({ token: z.string(), logprob: z.number() });
const message = z.object({ content: words, refusal: words, reasoning_content: words, reasoning: words });
const logprobs = z.object({ content: z.array(chance.extend({ top_logprobs: z.array(chance).default([]) })) });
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
  let [text, thinking, refusal] = ['', '', ''];
  let finish = isStream ? null : 'stop';
  let usage: TokenCount | undefined;
  for await (const data of partsOf(response, isStream)) {
    if (data === END_OF_STREAM) {
      finish ??= 'stop';
      break;
    }
    const part = parsePart(data);
    if (part.error) throw embeddedError(part.error, endpoint);
    const choice = part.choices?.[0];
    const said = choice?.delta ?? choice?.message;
    const thought = said?.reasoning_content ?? said?.reasoning ?? '';
    const piece = said?.content ?? '';
    refusal += said?.refusal ?? '';
    if (thought + piece !== '') onText(thought + piece);
    thinking += thought;
    text += piece;
    finish = choice?.finish_reason ?? finish;
    for (const { token, logprob, top_logprobs } of choice?.logprobs?.content ?? []) {
      tokens.push({ token, logprob, rivals: top_logprobs });
    }
    if (part.usage)
      usage = { inputTokens: part.usage.prompt_tokens, outputTokens: part.usage.completion_tokens };
  }
  if (finish === null) throw droppedError();
  if (refusal.trim() !== '' || finish === 'refusal') throw refusalError(refusal || text);
  if (finish === 'content_filter') throw new ChatError('rejected', "The server's filter stopped the reply.");
  return { text, thinking, isCutOff: finish === 'length', usage, tokens };
}

async function* partsOf(response: Response, isStream: boolean): AsyncGenerator<string> {
  try {
    if (!isStream || !response.body) {
      yield await response.text();
      return;
    }
    const events = response.body
      .pipeThrough(new TextDecoderStream())
      .pipeThrough(new EventSourceParserStream());
    for await (const { data } of events) if (data.trim() !== '') yield data.trim();
  } catch {
    throw droppedError();
  }
}

function parsePart(data: string): z.infer<typeof partSchema> {
  try {
    return partSchema.parse(JSON.parse(data));
  } catch {
    throw new ChatError('busy', "The server's reply is not a chat completion.");
  }
}
