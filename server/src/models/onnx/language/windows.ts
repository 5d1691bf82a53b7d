import type { Segment } from '../activations';
import type { EncodedTrace } from '../convert/recipes';

/** As much of a trace as the model can read at once. */
export interface Window {
  /** The opening, the steps that are only read again, and then one for each of `notes`. */
  readonly segments: Segment[];
  /** For each step that this window scores, what the model could not see; null if it saw everything. */
  readonly notes: (string | null)[];
}

/** Once the window slides, a longer problem loses its middle, or it would leave no room for steps. */
const MAX_OPENING_SHARE = 0.75;

/**
 * Covers every step once. When a step does not fit, a new window starts with the problem and half the room's worth of
 * steps, so that few windows are needed. Where a step falls depends on no later one.
 */
export function windowsOver({ opening, steps }: EncodedTrace, contextTokens: number): Window[] {
  const kept = withoutMiddle(opening, Math.floor(contextTokens * MAX_OPENING_SHARE));
  const room = contextTokens - kept.length;
  let window: Window = { segments: opening.length > 0 ? [opening] : [], notes: [] };
  const windows = [window];
  let [length, first] = [opening.length, 0];
  for (const [index, step] of steps.entries()) {
    let isCut = false;
    if (length + step.length <= contextTokens) {
      window.segments.push(step);
      length += step.length;
    } else {
      isCut = step.length > room;
      first = firstStepWithin(steps, index, room / 2);
      const segments = [kept, ...steps.slice(first, index), step.slice(-room)];
      window = { segments: segments.filter((segment) => segment.length > 0), notes: [] };
      windows.push(window);
      length = segments.reduce((sum, segment) => sum + segment.length, 0);
    }
    const unseen = [
      windows.length > 1 && kept !== opening && 'the middle of the problem',
      first > 0 && (first === 1 ? 'step 1' : `steps 1 to ${first}`),
      isCut && 'its own start',
    ].filter(Boolean);
    const limit = `The trace is longer than the model's window of ${contextTokens.toLocaleString('en')} tokens`;
    window.notes.push(
      unseen.length > 0 ? `${limit}, so this step was scored without ${unseen.join(' and ')}.` : null,
    );
  }
  return windows.filter(({ notes }) => notes.length > 0);
}

function firstStepWithin(steps: readonly Segment[], last: number, tokens: number): number {
  let [first, length] = [last, steps[last]?.length ?? 0];
  while (first > 0 && (length += steps[first - 1]?.length ?? 0) <= tokens) first -= 1;
  return first;
}

function withoutMiddle(tokens: Segment, limit: number): Segment {
  if (tokens.length <= limit) return tokens;
  const half = Math.floor(limit / 2);
  return [...tokens.slice(0, limit - half), ...tokens.slice(tokens.length - half)];
}
