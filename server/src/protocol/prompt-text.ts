// What trying and improving a prompt come to, alike in the terminal and the editor.
import { counted } from './figures';
import type { PromptEstimate, Replay, TryResult } from './prompts';

/** Such as "This takes 40 calls to qwen3:8b, with about 5,200 tokens in, less any that are cached." */
export function estimateText({ fewest, most, inputTokens }: PromptEstimate, who: string): string {
  const tokens = counted(Number(inputTokens.toPrecision(2)), 'token');
  return `This takes ${fewest === most ? '' : 'at most '}${counted(most, 'call')} to ${who}, with about ${tokens} in, less any that are cached.`;
}

/** Such as "3 of 4 differ, 2 match the expected call". */
export function replayText({
  samples,
  differs,
  matches,
}: Pick<Replay, 'samples' | 'differs' | 'matches'>): string {
  const matching =
    matches === null ? '' : `, ${matches} ${matches === 1 ? 'matches' : 'match'} the expected call`;
  return `${differs} of ${samples} ${differs === 1 ? 'differs' : 'differ'}${matching}`;
}

/** What is missing from the figures; null if every call was answered. */
export function shortfallText({
  calls,
  isCancelled,
}: Pick<TryResult, 'calls' | 'isCancelled'>): string | null {
  const sentences = [
    isCancelled && `Cancelled after ${calls.answered} of ${counted(calls.planned, 'reply', 'replies')}.`,
    calls.failed > 0 &&
      `${calls.failed} of ${counted(calls.planned, 'call')} failed. A failed call is in no figure.`,
  ];
  return sentences.filter(Boolean).join(' ') || null;
}
