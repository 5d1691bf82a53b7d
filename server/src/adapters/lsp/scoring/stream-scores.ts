import PQueue from 'p-queue';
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
    const frames = new PQueue({ concurrency: 1, intervalCap: 1, interval: FRAME_MS });
    await scorer.catchUp({ ...result.source, trace }, signal, () => {
      // A data file draws one mark for a whole trace, so its steps are not worth a redraw each.
      if (first.layout === 'records' || frames.size > 0) return;
      void frames.add(() => renew(trace).then((soFar) => soFar && publish(soFar)));
    });
    frames.clear();
    await frames.onIdle();
    result = await renew(trace);
  }
  return null;
}
