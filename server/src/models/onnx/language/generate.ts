import { createHash } from 'node:crypto';
import type { ChatMessage, ChatReply, ChosenToken, TokenChance } from '../../../protocol/chat';
import type { Piece, TextTokenizer } from '../convert/tokenizer';
import type { Decoder } from './decoder';
import { runsOf, type Activations } from '../activations';
import { ReplyText } from './reply-text';
import { likeliest, logSumExp, sampleToken } from './sampling';

export interface GenerationRequest {
  readonly messages: readonly ChatMessage[];
  readonly maxTokens: number;
  /** 0, the default, always takes the likeliest token. */
  readonly temperature?: number;
  readonly seed?: number;
  /** The reply ends before the first of these. */
  readonly stop?: readonly string[];
  readonly wantsProbabilities?: boolean;
}

/** The `code` of the error for a prompt that leaves no room for a reply. */
export const PROMPT_TOO_LONG = 'PROMPT_TOO_LONG';

const RIVAL_TOKENS = 5;
const THINK_TAG = /(<\/?think>)/;

/** Answers a chat, or continues its last turn if that is the assistant's. The same request gets the same reply, whatever the decoder read before. */
export async function generate(
  decoder: Decoder,
  tokenizer: TextTokenizer,
  { messages, maxTokens, temperature = 0, seed = 0, stop = [], wantsProbabilities }: GenerationRequest,
  { signal, onText }: { readonly signal?: AbortSignal; readonly onText: (piece: string) => void },
): Promise<ChatReply> {
  const { recipe, contextTokens, hiddenSize, endTokens, topK, topP } = decoder.manifest;
  if (recipe !== 'causal') throw new Error('A reward model writes no text.');
  const prompt = tokenizer.encode(...promptFor(messages, tokenizer));
  if (prompt.length >= contextTokens) {
    const message = `The prompt has ${prompt.length} tokens, and the model's context holds ${contextTokens}.`;
    throw Object.assign(new Error(message), { code: PROMPT_TOO_LONG });
  }
  let latest: Activations | undefined;
  for await (latest of decoder.read(runsOf(prompt), signal)) onText('');

  const reply = new ReplyText((ids) => tokenizer.decode(ids), stop);
  const tokens: ChosenToken[] = [];
  const limit = Math.min(maxTokens, contextTokens - prompt.length);
  let [written, hasEnded] = [0, false];
  while (written < limit) {
    signal?.throwIfAborted();
    const state = latest?.states.at(-1)?.subarray(-hiddenSize) ?? new Float32Array();
    const logits = await decoder.vocabularyLogits(state);
    const token = sampleToken(logits, { temperature, topK, topP }, randomAt(seed, written));
    written += 1;
    hasEnded = endTokens.includes(token);
    if (hasEnded) break;
    const piece = reply.add(token);
    if (wantsProbabilities) tokens.push({ ...chancesOf(token, logits, tokenizer), token: piece });
    hasEnded = reply.isStopped;
    if (hasEnded) break;
    onText(reply.takeSettled());
    if (written < limit) latest = await decoder.append([token]);
  }
  onText(reply.takeRest());
  return {
    text: reply.text,
    isCutOff: !hasEnded,
    usage: { inputTokens: prompt.length, outputTokens: written },
    ...(wantsProbabilities && { tokens: cutToLength(tokens, reply.text.length) }),
  };
}

function promptFor(messages: readonly ChatMessage[], tokenizer: TextTokenizer): Piece[] {
  const last = messages.at(-1);
  if (last?.role !== 'assistant') return tokenizer.chat(messages, true);
  const opening = tokenizer.chat(messages.slice(0, -1), true);
  // Some templates open the thinking themselves.
  const isThinking = /<think>\s*$/.test(tokenizer.decode(tokenizer.encode(...opening.slice(-2))));
  const begun = isThinking ? last.content.replace(/^\s*<think>\s*/, '') : last.content;
  const pieces = begun
    .split(THINK_TAG)
    .flatMap((text) => (THINK_TAG.test(text) ? tokenizer.withMarkers(text) : text));
  return [...opening, ...pieces];
}

/** The model's own probabilities, before the temperature. */
function chancesOf(id: number, logits: Float32Array, tokenizer: TextTokenizer): ChosenToken {
  const total = logSumExp(logits);
  const chanceOf = (each: number): TokenChance => ({
    token: tokenizer.decode([each]),
    logprob: (logits[each] ?? 0) - total,
  });
  return { ...chanceOf(id), rivals: likeliest(logits, RIVAL_TOKENS).map(chanceOf) };
}

/** Without what turned out to be the start of a stop string. */
function cutToLength(tokens: readonly ChosenToken[], length: number): ChosenToken[] {
  let end = 0;
  return tokens.flatMap((chosen) => {
    const left = length - end;
    end += chosen.token.length;
    return left > 0 ? { ...chosen, token: chosen.token.slice(0, left) } : [];
  });
}

function randomAt(seed: number, position: number): number {
  return createHash('sha256').update(`${seed} ${position}`).digest().readUInt32LE() / 2 ** 32;
}
