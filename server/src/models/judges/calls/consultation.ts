import { setMaxListeners } from 'node:events';
import { ChatError, refusalError, type ChatReply, type ChatRequest } from '../../../protocol/chat';
import { addUsage, NO_USAGE, type CritiqueEvent, type Usage } from '../../../protocol/critique';
import { compactTokens } from '../replies/probability';
import { splitThinking } from '../replies/thinking';
import type { Caller } from './caller';
import {
  requireWholePromptRead,
  roomOf,
  tokensLeft,
  TOKENS_PER_FURTHER_STEP,
  type Budget,
} from './context-size';
import { continued, type Answer, type Ask, type Question } from './question';

/** `revision` is that of the model's weights. A reply of another revision is a miss; null stands for any. */
export interface ReplyStore {
  get(key: string, revision: string | null): Promise<ChatReply | null>;
  put(key: string, revision: string | null, reply: ChatReply): Promise<void>;
  delete(key: string): Promise<void>;
  /** Keeps the size that the server told, or else gives the last one kept. The prompts, and so the keys, depend on it. */
  contextTokens(told: number | null): Promise<number | null>;
}

export interface Watching {
  readonly signal?: AbortSignal;
  readonly onEvent?: (event: CritiqueEvent) => void;
  /** Is asked before each attempt at a call. False ends the job. */
  readonly mayCall?: () => boolean;
}

/** `recall` found no reply. */
export class NotAsked extends Error {}

const REPLY_TOKENS = { short: 4096, long: 8192 } as const;
const SAMPLING_TEMPERATURE = 0.7;
/** What the makers of thinking models advise. Greedy decoding makes them loop. */
const THINKING = { temperature: 0.6, tokens: 32_768 } as const;
/** Keeps a second try's seed apart from those of the votes. */
const SECOND_TRY = 1000;
const LONGEST_REPEATED_REPLY = 8000;
const UNCLEAR = "The judge's reply was malformed: it held no clear answer, even when asked again.";
/** Few servers mark a refusal as one. */
const REFUSAL =
  /^[^{]{0,120}\bI(?:['’]m| am)? (?:can(?:not|['’]t| not)|won['’]t|will not|must (?:decline|refuse)|(?:unable|not able) to)\b/i;
const CUT_OFF = "The judge's reply was cut off at its token limit.";

/** The questions about one trace, and what they cost. */
export class Consultation {
  readonly signal: AbortSignal;
  readonly tell: (event: CritiqueEvent) => void;
  readonly judge: string;
  readonly concurrency: number;
  readonly #caller: Caller;
  readonly #store: ReplyStore | null;
  readonly #mayCall: Watching['mayCall'];
  #usage = NO_USAGE;

  constructor(caller: Caller, store: ReplyStore | null, { signal, onEvent, mayCall }: Watching) {
    this.#mayCall = mayCall;
    this.#caller = caller;
    this.#store = store;
    this.signal = AbortSignal.any(signal ? [signal] : []);
    setMaxListeners(0, this.signal);
    this.tell = onEvent ?? (() => {});
    this.judge = caller.backend.name;
    this.concurrency = caller.limits.concurrency;
  }

  get usage(): Usage {
    return this.#usage;
  }

  /** The server is asked only if calls may follow. */
  async budget(mayCall = true): Promise<Budget> {
    return { room: roomOf(await this.#contextTokens(mayCall)), maxTokens: this.#caller.limits.maxTokens };
  }

  /** Only a reply that could be read is kept, so a failure is tried afresh the next time. */
  readonly ask: Ask = async (question, sample = 0) => {
    const [key, revision] = [this.#keyOf(question, sample), await this.#revision()];
    const known = await this.#lookUp(question, key, revision);
    if (known) return known;
    const answer = await this.#askAfresh(question, sample);
    const tokens = compactTokens(answer.reply.tokens ?? []);
    await this.#store?.put(key, revision, { ...answer.reply, tokens });
    return answer;
  };

  /** Answers from the cache alone, and asks the server nothing. */
  readonly recall: Ask = async (question, sample = 0) => {
    const revision = (await this.#caller.askedFacts)?.revision ?? null;
    const known = await this.#lookUp(question, this.#keyOf(question, sample), revision);
    if (!known) throw new NotAsked();
    return known;
  };

  /** For a reply that was readable, but proved useless. */
  async forget(question: Question<unknown>): Promise<void> {
    await this.#store?.delete(this.#keyOf(question, 0));
  }

  /** One sample as it comes, even if empty or cut off: asking again would bias a success rate. */
  async draw(
    { messages, tools }: Pick<ChatRequest, 'messages' | 'tools'>,
    temperature: number,
    sample: number,
  ): Promise<ChatReply> {
    const { backend, limits } = this.#caller;
    const key = JSON.stringify([
      backend.id,
      sample,
      messages,
      temperature,
      limits.maxTokens ?? null,
      ...(tools ?? []),
    ]);
    const revision = await this.#revision();
    const known = await this.#store?.get(key, revision);
    if (known) {
      this.#count({ cached: 1 });
      return known;
    }
    const reply = await this.#call(
      { messages, tools, temperature, steps: [], schema: null, length: 'long' },
      sample,
    );
    await this.#store?.put(key, revision, reply);
    return reply;
  }

  async #revision(): Promise<string | null> {
    return (await this.#caller.facts(this.signal)).revision ?? null;
  }

  async #contextTokens(mayCall: boolean): Promise<number | null> {
    const caller = this.#caller;
    const told = (await (mayCall ? caller.facts(this.signal) : caller.askedFacts))?.contextTokens ?? null;
    return caller.backend.contextTokens ?? (await this.#store?.contextTokens(told)) ?? told;
  }

  async #lookUp<T>(question: Question<T>, key: string, revision: string | null): Promise<Answer<T> | null> {
    const reply = await this.#store?.get(key, revision);
    const answer = reply ? answerIn(reply, question) : null;
    if (answer) this.#count({ cached: 1 });
    return answer;
  }

  /** An unclear or faulty reply gets one more call. */
  async #askAfresh<T>(question: Question<T>, sample: number): Promise<Answer<T>> {
    const first = await this.#call(question, sample);
    const answer = answerIn(first, question);
    const objection = answer && (question.objection?.(answer.value) ?? null);
    if (answer && objection === null) return answer;
    // A reply that ran on may be a loop, which showing it again would only prolong.
    const turn = objection ?? (first.isCutOff ? null : question.reminder);
    const said = splitThinking(first).answer.slice(0, LONGEST_REPEATED_REPLY);
    const length = first.isCutOff ? 'long' : question.length;
    try {
      const second = await (turn === null
        ? this.#call({ ...question, length }, sample + SECOND_TRY)
        : this.#call({ ...question, messages: continued(question.messages, said, turn) }, sample));
      const better = answerIn(second, question);
      if (better) return better;
      const refusal = [second, first]
        .map((reply) => splitThinking(reply).answer)
        .find((words) => REFUSAL.test(words));
      throw refusal === undefined ? new Error(second.isCutOff ? CUT_OFF : UNCLEAR) : refusalError(refusal);
    } catch (error) {
      if (answer && !this.signal.aborted) return answer;
      throw error;
    }
  }

  async #call(question: Omit<Question<unknown>, 'read' | 'reminder'>, seed: number): Promise<ChatReply> {
    const { messages, tools, steps, schema, prefill, wantsProbabilities = false, length } = question;
    const left = tokensLeft(messages, await this.#contextTokens(true));
    // A trained format has its own length, thinking included.
    const thinks = this.#caller.thinks && !prefill;
    const answer = REPLY_TOKENS[length] + TOKENS_PER_FURTHER_STEP * Math.max(0, steps.length - 1);
    const usual = thinks ? Math.max(answer, THINKING.tokens) : answer;
    const maxTokens = Math.min(this.#caller.limits.maxTokens ?? usual, left);
    const plain = seed === 0 ? 0 : SAMPLING_TEMPERATURE;
    const temperature = question.temperature ?? (thinks ? THINKING.temperature : plain);
    const reply = await this.#caller.call(
      {
        messages,
        maxTokens,
        temperature,
        seed,
        schema,
        prefill,
        wantsProbabilities,
        ...(tools && { tools }),
      },
      {
        signal: this.signal,
        onRetry: (cause, waitMs) => this.tell({ kind: 'retry', cause, waitMs }),
        onAttempt: () => {
          if (this.#mayCall?.() === false) throw new ChatError('refused', 'The budget of calls is spent.');
          const call = this.#count({ calls: 1 }).calls;
          return (text) => this.tell({ kind: 'text', call, steps, text });
        },
      },
    );
    if (reply.usage) this.#count(reply.usage);
    requireWholePromptRead(messages, reply);
    return reply;
  }

  #keyOf({ messages }: Question<unknown>, sample: number): string {
    return JSON.stringify([this.#caller.backend.id, sample, messages]);
  }

  #count(more: Partial<Usage>): Usage {
    this.#usage = addUsage(this.#usage, more);
    this.tell({ kind: 'usage', usage: this.#usage, added: more });
    return this.#usage;
  }
}

/** A reply that was cut off might have gone on to take its verdict back. */
function answerIn<T>(reply: ChatReply, question: Question<T>): Answer<T> | null {
  const value = reply.isCutOff ? null : question.read(reply);
  return value === null ? null : { value, reply };
}
