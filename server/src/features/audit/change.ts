import { createHash } from 'node:crypto';
import { plainPassage } from '../../core/text/passage';
import { rewritten } from '../../core/trace/events';
import type { Step, Trace } from '../../core/trace/trace';

export interface Change {
  readonly name: string;
  readonly description: string;
  /** Null if the trace cannot take this change. */
  readonly apply: (trace: Trace, others: readonly Trace[]) => Trace | null;
}

/** Replaces each step by any number of texts. What the model saw between steps keeps its place. */
export function withSteps(trace: Trace, textsFor: (text: string, step: number) => readonly string[]): Trace {
  const stepsFor = (old: Step, step: number): Step[] =>
    old.call
      ? [old]
      : textsFor(old.text, step).map((made) => ({ channel: old.channel, ...plainPassage(made) }));
  return { ...rewritten(trace, stepsFor), labels: null };
}

/** A number from 0 to 1 that looks random and depends on the trace's words alone, so that an audit repeats. */
export function lotOf({ problem, steps }: Trace, purpose: string): number {
  const hash = createHash('sha256').update(purpose);
  for (const passage of [problem, ...steps]) hash.update(passage?.text ?? '');
  return hash.digest().readUInt32BE() / 2 ** 32;
}

export function pick<Item>(items: readonly Item[], trace: Trace, purpose: string): Item | undefined {
  return items[Math.floor(lotOf(trace, purpose) * items.length)];
}
