import { createHash } from 'node:crypto';
import {
  Engine,
  type ChatBackend,
  type ChatReply,
  type ChatRequest,
  type CriticOptions,
} from '../../server/src/adapters/library/index';
import { useScratch } from '../support/scratch';

export const OLD_PROMPT = 'You are a careful clerk.';
export const CURE = 'Work out each product twice.';

export type Behaviour = (request: ChatRequest, count: number) => string | ChatReply;

/** A model in this process, with the requests that it has had. */
export function simulated(name: string, behave: Behaviour): ChatBackend & { requests: ChatRequest[] } {
  const requests: ChatRequest[] = [];
  return {
    ...{ id: name, name, contextTokens: null, takesTools: true, requests },
    async chat(request) {
      const reply = behave(request, requests.push(request));
      return typeof reply === 'string' ? { text: reply } : reply;
    },
  };
}

/** Call inside `describe`. The scorer has no opinion, so that only the checks speak and no model is loaded. */
export function useModels() {
  const scratch = useScratch();
  const unscored = { score: null, reasons: [], note: 'No opinion.' };
  const engine = new Engine({
    model: {
      id: 'silent',
      score: async (inputs) =>
        inputs.map(({ reasoning }) => ({ steps: reasoning.steps.map(() => unscored), sound: null })),
    },
  });
  after(() => engine.dispose());
  return {
    scratch,
    engine,
    critic: (backend: ChatBackend, options: CriticOptions = {}) =>
      engine.critic(backend, { cacheFolder: null, retryDelayMs: 1, ...options }),
    run: (records: readonly object[], name = 'run.jsonl') => scratch.write(name, jsonLines(records)),
  };
}

export function jsonLines(records: readonly object[]): string {
  return records.map((record) => `${JSON.stringify(record)}\n`).join('');
}

/** From 0 to 1, and the same for the same parts. */
export function chance(...parts: unknown[]): number {
  return createHash('sha1').update(JSON.stringify(parts)).digest().readUInt32BE() / 2 ** 32;
}

export function cratesProblem(index: number): string {
  return `A van holds ${101 + index} crates of 37 figs. How many figs is that?`;
}

/** The answer to the last problem about crates in a text, with a slip or without. */
export function cratesAnswer(text: string, isRight: boolean): string {
  const crates = Number([...text.matchAll(/holds (\d+) crates/g)].at(-1)?.[1]);
  const figs = crates * 37 + (isRight ? 0 : 10);
  return `There are ${crates} * 37 = ${figs} figs.\n\nAnswer: ${figs}`;
}

/** Every other answer is wrong. */
export function crates(count: number): Record<string, unknown>[] {
  return Array.from({ length: count }, (_, index) => ({
    id: `van-${index}`,
    system: OLD_PROMPT,
    problem: cratesProblem(index),
    response: cratesAnswer(cratesProblem(index), index % 2 === 1),
    reference: String((101 + index) * 37),
  }));
}

export function textOf({ messages }: Pick<ChatRequest, 'messages'>): string {
  return messages.map(({ content }) => content).join('\n');
}

/** It slips in half of its products, unless it is told the cure. */
export function slipping(request: ChatRequest): string {
  const text = textOf(request);
  return cratesAnswer(text, chance(text, request.seed) < (text.includes(CURE) ? 0.97 : 0.5));
}

export function proposing(...instructions: string[]): string {
  const changes = instructions.map((instruction) => ({ reason: 'It may help.', replaces: '', instruction }));
  return JSON.stringify({ changes });
}
