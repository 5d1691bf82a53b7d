import { setTimeout as sleep } from 'node:timers/promises';
import type { TraceReport } from '../../../protocol/report';
import type { BackgroundScorer } from '../../../analysis/scorers/background-scorer';
import type { Result } from '../session';

export interface Stream {
  readonly scorer: Pick<BackgroundScorer, 'isAvailable' | 'catchUp'>;
  readonly signal: AbortSignal;
  readonly pending: (result: Result) => readonly TraceReport[];
  /** Checks the same text again, with the news on one trace. Null once it is cancelled. */
  readonly renew: (trace: TraceReport) => Promise<Result | null>;
  readonly publish: (soFar: Result) => void;
}

/** Steps that arrive within this time are drawn together. */
const FRAME_MS = 100;

/** Replaces a result's stand-in scores, trace by trace and step by step. Null once it is cancelled. */
export async function streamScores(first: Result, stream: Stream): Promise<Result | null> {
  const { scorer, signal, pending, renew, publish } = stream;
  const tried = new Set<string>();
  const placeOf = ({ id, range: { start } }: TraceReport): string => `${start.line}:${start.character}:${id}`;
  let result: Result | null = first;
  while (result && !signal.aborted) {
    const trace: TraceReport | undefined = pending(result).find((each) => !tried.has(placeOf(each)));
    if (!trace || !scorer.isAvailable) return result;
    tried.add(placeOf(trace));
    publish(result);
    // A data file draws one mark for a whole trace, so its steps are not worth a redraw each.
    const frames = new Frames(
      result.layout === 'steps' ? () => renew(trace).then((soFar) => soFar && publish(soFar)) : null,
    );
    await scorer.catchUp({ ...result.source, trace }, signal, () => frames.request());
    await frames.end();
    result = await renew(trace);
  }
  return null;
}

/** Draws one frame at a time, and skips those that a later one makes needless. */
class Frames {
  #draw: (() => Promise<unknown>) | null;
  #drawn: Promise<unknown> = Promise.resolve();
  #isRequested = false;

  constructor(draw: (() => Promise<unknown>) | null) {
    this.#draw = draw;
  }

  request(): void {
    if (this.#isRequested || !this.#draw) return;
    this.#isRequested = true;
    this.#drawn = this.#drawn.then(async () => {
      this.#isRequested = false;
      await this.#draw?.();
      if (this.#draw) await sleep(FRAME_MS);
    });
  }

  async end(): Promise<void> {
    this.#draw = null;
    await this.#drawn;
  }
}
