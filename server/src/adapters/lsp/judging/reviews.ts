import type { CritiqueChoices, CritiquedTrace } from '../../../protocol/critique';
import { judgementAt, type JudgeSetup } from '../../../protocol/judging';
import { comparePositions } from '../../../protocol/positions';
import type { TraceReport } from '../../../protocol/report';
import type { TraceTarget } from '../../../analysis/target';
import type { Result } from '../session';
import type { Judges } from './judges';

/** A document with more traces than this is not searched for earlier critiques when it opens. */
const MOST_RECALLED_TRACES = 20;

interface Review {
  readonly trace: CritiquedTrace;
  readonly source: TraceTarget;
  readonly judge: string;
  readonly dismissed: readonly number[];
  /** The check's own report when it was first shown. A dismissed finding or a new config makes another. */
  checked?: TraceReport;
}

/**
 * The critiques of an open document. After an edit they are looked up again in the cache, which goes by what the
 * judge was shown. So a critique lasts exactly as long as the text that it rests on, and comes back with an undo.
 */
export class Reviews {
  readonly #judges: Judges;
  /** By the trace's id. */
  readonly #reviews = new Map<string, Review>();
  /** The texts of steps, by the trace's id. */
  readonly #dismissed = new Map<string, Set<string>>();
  #searchedFor: string | null = null;

  constructor(judges: Judges) {
    this.#judges = judges;
  }

  /** Makes no call. If anything fails, the checks and scores stand without the critiques. */
  async addTo(result: Result): Promise<Result> {
    const { report, source, layout } = result;
    const setup = await this.#judges.setup().catch(() => null);
    if (!setup) return result;
    const isFew = layout === 'steps' && report.traces.length <= MOST_RECALLED_TRACES;
    const searches = isFew && this.#searchedFor !== nameOf(setup);
    this.#searchedFor = nameOf(setup);
    const traces = [...report.traces];
    for (const [index, trace] of traces.entries()) {
      if (searches || this.#reviews.has(trace.id))
        traces[index] = await this.#reviewed(trace, source, setup).catch(() => trace);
    }
    return { ...result, report: { ...report, traces } };
  }

  keep(trace: CritiquedTrace, source: TraceTarget, setup: JudgeSetup, checked?: TraceReport): void {
    const dismissed = this.dismissedIn(trace);
    this.#reviews.set(trace.id, { trace, source, judge: nameOf(setup), dismissed, checked });
  }

  dismiss({ id, steps }: TraceReport, step: number): void {
    this.#dismissed.set(id, (this.#dismissed.get(id) ?? new Set<string>()).add(steps[step]?.text ?? ''));
  }

  /** To ask about a step again is to take its dismissal back. */
  restore({ id, steps }: TraceReport, asked: CritiqueChoices['steps']): void {
    if (typeof asked === 'number') this.#dismissed.get(id)?.delete(steps[asked]?.text ?? '');
    else this.#dismissed.delete(id);
  }

  dismissedIn({ id, steps }: TraceReport): number[] {
    return steps.flatMap(({ text }, index) => (this.#dismissed.get(id)?.has(text) ? index : []));
  }

  async #reviewed(trace: TraceReport, source: TraceTarget, setup: JudgeSetup): Promise<TraceReport> {
    const last = this.#reviews.get(trace.id);
    const current = last && isCurrent(last, trace, source, setup) ? last : null;
    const dismissed = this.dismissedIn(trace);
    if (current) current.checked ??= trace;
    const isUnchanged = current?.checked === trace && current.dismissed.join() === dismissed.join();
    if (isUnchanged && scoresOf(current.trace) === scoresOf(trace)) return current.trace;
    const cache = await this.#judges.cacheOf(setup);
    const known = await cache.known({ ...source, trace }, { method: setup.method, dismissed });
    if (current) return withFailuresAndCost(known, current.trace, dismissed);
    if (known.steps.every((_, step) => judgementAt(known, step) === null)) return trace;
    if (!last) this.keep(known, source, setup, trace);
    return known;
  }
}

/** The cache holds neither. */
function withFailuresAndCost(
  known: CritiquedTrace,
  asked: CritiquedTrace,
  dismissed: readonly number[],
): CritiquedTrace {
  const steps = known.steps.map((step, index) => {
    const unjudged = asked.steps[index]?.unjudged;
    return unjudged && !step.critique && !dismissed.includes(index) ? { ...step, unjudged } : step;
  });
  return { ...known, steps, review: asked.review };
}

function isCurrent(last: Review, now: TraceReport, source: TraceTarget, setup: JudgeSetup): boolean {
  const { trace } = last;
  return (
    last.judge === nameOf(setup) &&
    last.source.text === source.text &&
    last.source.aggregate === source.aggregate &&
    // A calibration changes the scores of the same text.
    (!(trace.isUserCalibrated ?? now.isUserCalibrated) || trace.score === now.score) &&
    // Ids can repeat, and a new field map reads other steps from the same text.
    comparePositions(trace.range.start, now.range.start) === 0 &&
    trace.steps.length === now.steps.length &&
    trace.steps.every(({ text }, index) => text === now.steps[index]?.text)
  );
}

/** They change under the same text while a slow scorer works. */
function scoresOf({ score, isStandIn, steps }: TraceReport): string {
  return [score, isStandIn, ...steps.map((step) => step.score)].join();
}

function nameOf({ endpoint, model, method }: JudgeSetup): string {
  return `${endpoint} ${model} ${method}`;
}
