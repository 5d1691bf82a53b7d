// Earlier versions took a `<tool_call>` in a reply for steps, and a `<tool_response>` in a user's message for a problem.
import type { CallText, TraceText } from '../../protocol/labels';
import { problemHash, stepHash } from './fingerprint';

/** The model's steps up to the end of its next calls. */
export interface Round {
  readonly first: number;
  readonly last: number;
  /** Of the calls before it. */
  readonly results: readonly string[];
}

const MOST_TOGETHER = 8;
const [OPEN, CLOSE] = ['<tool_call>', '</tool_call>'] as const;
export const TAG_HASHES: readonly string[] = [OPEN, CLOSE].map(stepHash);

/** Of each step that the call's text may have been, in their order. Templates write its JSON with or without spaces. */
export function writtenHashes({ name, arguments: given }: CallText): string[] {
  const call = { name, arguments: given };
  const spaced = JSON.stringify(call, null, 1)
    .replace(/(?<=,)\n */g, ' ')
    .replace(/\n */g, '');
  const forms = [JSON.stringify(call), spaced].flatMap((json) => [
    json,
    `${OPEN} ${json} ${CLOSE}`,
    OPEN + json + CLOSE,
  ]);
  return [OPEN, ...forms, CLOSE].map(stepHash);
}

/** Of each way to write the message that passes these on. */
export function resultHashes(results: readonly string[]): string[] {
  const written = (gap: string): string =>
    results.map((text) => `<tool_response>${gap}${text}${gap}</tool_response>`).join(gap);
  return [written('\n'), written('')].map(problemHash);
}

/** Calls in a row may have been made together or one by one, so a round may start and end at any of them. */
export function roundsOf(steps: TraceText['steps'], start: number, end: number): Round[] {
  const rounds: Round[] = [];
  let together: string[] = [];
  for (let first = start; first < end; first++) {
    const before = first > start ? steps[first - 1]?.call : undefined;
    together = before ? [...together.slice(1 - MOST_TOGETHER), before.result ?? ''] : [];
    if (first > start && !before) continue;
    let last = first;
    while (last < end - 1 && !steps[last]?.call) last++;
    let lastInRow = last;
    while (lastInRow < Math.min(end - 1, last + MOST_TOGETHER) && steps[lastInRow + 1]?.call) lastInRow++;
    for (const results of together.length > 1 ? [together.slice(-1), together] : [together])
      for (const each of new Set([last, lastInRow])) rounds.push({ first, last: each, results });
  }
  return rounds;
}
