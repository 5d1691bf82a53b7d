import type { Judge } from '../../analysis/judge';
import { inOrder } from '../../analysis/scheduler';
import { reasonOf } from '../../core/errors';
import { hashOf } from '../../core/trace/identity';
import type { Watching } from '../../models/judges/calls/consultation';
import { promptText, type ChatReply } from '../../protocol/chat';
import { addUsage, NO_USAGE } from '../../protocol/critique';
import { DEFAULT_TEMPERATURE } from '../../protocol/rollouts';
import type { PromptEstimate, PromptProgress } from '../../protocol/prompts';
import type { Failure } from '../../protocol/report';
import type { Case } from './cases';
import { messagesUnder } from '../../analysis/conversation';
import { recordOf } from './record';

export interface Following extends Pick<Watching, 'signal' | 'onEvent'> {
  /** Gets the cost before the first call, and may throw to decline it. */
  readonly beforeCalls?: (estimate: PromptEstimate) => void | Promise<void>;
  readonly onProgress?: (progress: PromptProgress) => void;
  /** Is told of each failure at once. The result lists them too. */
  readonly onProblem?: (failure: Failure) => void;
}

/** One call. */
export interface Draw {
  readonly of: Case;
  readonly prompt: string;
  /** Tells it from the other draws of its trace. */
  readonly name: string;
}

export interface Drawn<D extends Draw> {
  readonly draw: D;
  readonly reply: ChatReply;
  /** As a line of a run. */
  readonly line: string;
}

const CHARACTERS_PER_TOKEN = 4;
/** Servers take a signed 32-bit seed. */
const SEEDS = 2 ** 31;
/** So that one slow reply does not leave the other connections idle. */
const READ_AHEAD = 8;

export function inputTokensOf({ of, prompt }: Omit<Draw, 'name'>): number {
  const { length } = promptText({ messages: messagesUnder(prompt, of.conversation), tools: of.tools });
  return Math.ceil(length / CHARACTERS_PER_TOKEN);
}

/** Has the policy answer, and keeps the accounts of one job. */
export class Sampler {
  readonly problems: Failure[] = [];
  usage = NO_USAGE;
  failedCalls = 0;
  done = 0;
  readonly #policy: Judge;
  readonly #options: Following & { readonly temperature?: number };
  readonly #total: number;

  constructor(policy: Judge, options: Following & { readonly temperature?: number }, total: number) {
    this.#policy = policy;
    this.#options = options;
    this.#total = total;
  }

  get isCancelled(): boolean {
    return this.#options.signal?.aborted === true;
  }

  readonly addProblem = (failure: Failure): void => {
    this.problems.push(failure);
    this.#options.onProblem?.(failure);
  };

  /** For any model's calls, which stop when the job has made `mostCalls`. */
  watching(mostCalls = Infinity): Watching {
    const { signal, onEvent } = this.#options;
    return {
      signal,
      mayCall: () => this.usage.calls < mostCalls,
      onEvent: (event) => {
        if (event.kind === 'usage') this.usage = addUsage(this.usage, event.added);
        onEvent?.(event);
      },
    };
  }

  tell(stage: string): void {
    this.#options.onProgress?.({ stage, done: this.done, total: this.#total });
  }

  /** The replies, in the order of the draws. A call that fails gives none, and is among the problems. */
  async *sample<D extends Draw>(
    stage: string,
    draws: readonly D[],
    mostCalls?: number,
  ): AsyncGenerator<Drawn<D>> {
    const { temperature = DEFAULT_TEMPERATURE } = this.#options;
    const { name: model } = this.#policy;
    this.tell(stage);
    const results = this.#policy.stream(this.watching(mostCalls), ({ concurrency, consult }) => {
      const consultation = consult();
      return inOrder(draws, READ_AHEAD * concurrency, async (draw): Promise<Drawn<D> | null> => {
        const { of, prompt, name } = draw;
        // The old answer is in the seed, so neither the cache nor a seeded server can give that answer back.
        const seed = hashOf(`${of.digest} ${name}`) % SEEDS;
        try {
          const request = { messages: messagesUnder(prompt, of.conversation), tools: of.tools };
          const reply = await consultation.draw(request, temperature, seed);
          return { draw, reply, line: recordOf(of, { prompt, model, temperature, seed, reply }) };
        } catch (error) {
          if (!consultation.signal.aborted) this.fail(of, error);
          return null;
        } finally {
          this.done++;
          if (!consultation.signal.aborted) this.tell(stage);
        }
      });
    });
    for await (const drawn of results) if (drawn) yield drawn;
  }

  fail({ file, line }: Case, error: unknown): void {
    this.failedCalls++;
    this.addProblem({ file, line, message: `The call failed: ${reasonOf(error)}` });
  }
}
