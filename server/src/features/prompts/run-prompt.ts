import { isDeepStrictEqual } from 'node:util';
import type { Analysis } from '../../analysis/analysis';
import type { Files } from '../../analysis/input';
import type { CheckOptions } from '../../analysis/job';
import type { Reasoning } from '../../core/trace/trace';
import type { RunPrompt } from '../../protocol/prompts';
import type { RecordPlace } from '../../protocol/records';
import { systemPromptOf } from '../../analysis/conversation';

export interface RunPromptOptions extends Pick<CheckOptions, 'map' | 'force' | 'signal'> {
  /** Only the trace that stands there. */
  readonly place?: RecordPlace;
}

export async function runPrompt(
  analysis: Analysis,
  files: Files,
  options: RunPromptOptions,
): Promise<RunPrompt> {
  const tally = new PromptTally();
  for await (const item of analysis.traces(files, options))
    if ('trace' in item && (!options.place || isDeepStrictEqual(options.place, item.trace.place)))
      tally.add(item.trace);
  return tally.result();
}

/** Passages that every trace's prompt has are part of the prompt. Those that vary belong to their problems. */
export class PromptTally {
  readonly #seen = new Map<string, { count: number; whole: string | null }>();

  add(reasoning: Reasoning): void {
    const prompt = systemPromptOf(reasoning);
    if (!prompt) return;
    const { count, whole } = this.#seen.get(prompt.bare) ?? { count: 0, whole: prompt.whole };
    this.#seen.set(prompt.bare, { count: count + 1, whole: whole === prompt.whole ? whole : null });
  }

  result(): RunPrompt {
    const [commonest] = [...this.#seen].sort(([, a], [, b]) => b.count - a.count);
    if (!commonest) return { prompt: null, variants: 0 };
    const [bare, { count, whole }] = commonest;
    return { prompt: (count > 1 ? whole : null) ?? bare, variants: this.#seen.size };
  }
}
