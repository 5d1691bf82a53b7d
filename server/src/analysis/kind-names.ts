import { z } from 'zod';
import { groupBy } from '../core/text/group-by';
import type { Consultation } from '../models/judges/calls/consultation';
import { kindsQuestion } from '../models/judges/fault-kinds';
import type { Cause } from '../protocol/runs';
import { DiskCache } from './disk-cache';

const namesSchema = z.object({ names: z.array(z.string()) });

/** A small model loses count of more. */
export const CRITIQUES_A_CALL = 25;
const MOST_OFFERED = 16;
/** In characters, with its tags. */
const ROOM_FOR_ONE = 400;

/**
 * What one judge calls the kinds of fault in its critiques. The names are kept beside its replies, so that the explorer
 * and a comparison show them without a call, and the next run's critiques are sorted under the same ones.
 */
export class KindNames {
  readonly #cache: DiskCache<z.infer<typeof namesSchema>> | null;
  readonly #judge: string;

  constructor(folder: string | null, judgeId: string) {
    this.#cache = folder === null ? null : new DiskCache(folder, namesSchema);
    this.#judge = judgeId;
  }

  /** Makes no call. */
  async known(cause: Cause | null): Promise<Cause | null> {
    return cause?.kind === 'judge' ? under(cause, (await this.#get(cause.message))[0]) : cause;
  }

  /** Gives a function that renames the causes. One that the judge fails on or leaves out keeps its rule's title. */
  async name(
    causes: readonly Cause[],
    consultation: Consultation,
    onFailure: (error: unknown) => void,
  ): Promise<(cause: Cause) => Cause> {
    const critiques = new Set(causes.flatMap(({ kind, message }) => (kind === 'judge' ? message : [])));
    const names = new Map<string, string>();
    for (const critique of critiques) {
      const [name] = await this.#get(critique);
      if (name !== undefined) names.set(critique, name);
    }
    const left = [...critiques].filter((critique) => !names.has(critique));
    const earlier = await this.#get(null);
    const offered = (): string[] => [...new Set([...commonestFirst(names), ...earlier])];
    // In turn, since each call must know the kinds so far.
    while (left.length > 0) {
      const fitting = Math.floor((await consultation.budget()).room / ROOM_FOR_ONE / 2);
      const batch = left.splice(0, Math.max(1, Math.min(CRITIQUES_A_CALL, fitting)));
      const known = offered();
      const question = kindsQuestion(batch, known.slice(0, Math.min(MOST_OFFERED, fitting)));
      const answer = await consultation.ask(question).catch((error: unknown) => {
        consultation.signal.throwIfAborted();
        onFailure(error);
      });
      for (const [index, critique] of batch.entries()) {
        const given = answer?.value[index];
        if (!given) continue;
        const name = known.find((each) => each.toLowerCase() === given.toLowerCase()) ?? given;
        known.push(name);
        names.set(critique, name);
        await this.#put(critique, [name]);
      }
    }
    if (names.size > 0) await this.#put(null, offered().slice(0, MOST_OFFERED));
    return (cause) => (cause.kind === 'judge' ? under(cause, names.get(cause.message)) : cause);
  }

  /** Null stands for the names that were last in use. */
  async #get(critique: string | null): Promise<string[]> {
    return (await this.#cache?.get(JSON.stringify([this.#judge, 'kind', critique])))?.names ?? [];
  }

  async #put(critique: string | null, names: string[]): Promise<void> {
    await this.#cache?.put(JSON.stringify([this.#judge, 'kind', critique]), { names });
  }
}

function under(cause: Cause, name: string | undefined): Cause {
  return name === undefined ? cause : { ...cause, title: `${name} (${cause.rule})` };
}

function commonestFirst(names: ReadonlyMap<string, string>): string[] {
  const uses = [...groupBy([...names.values()], (name) => name)];
  return uses.sort(([, a], [, b]) => b.length - a.length).map(([name]) => name);
}
