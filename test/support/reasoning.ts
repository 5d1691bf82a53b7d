import { plainPassage } from '../../server/src/core/text/passage';
import { fromEvents, fromTexts } from '../../server/src/core/trace/events';
import type { Reasoning } from '../../server/src/core/trace/trace';

export function reasoningOf(
  problem: string | null,
  steps: readonly string[],
  answer?: string,
  thinking?: readonly string[],
): Reasoning {
  const { events } = fromTexts(problem, steps, thinking);
  return fromEvents(
    answer === undefined ? events : [...events, { kind: 'answer', text: plainPassage(answer) }],
  );
}
