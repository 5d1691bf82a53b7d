import { NOT_ASKED, type CritiqueChoices, type CritiquedTrace } from '../../../protocol/critique';
import { judgementAt, type JudgeSetup } from '../../../protocol/judging';
import { comparePositions } from '../../../protocol/positions';
import type { TraceReport } from '../../../protocol/report';
import type { Analysis } from '../../../analysis/analysis';
import { withJudgements } from '../../../analysis/critique';
import { findTrace, type TraceTarget } from '../../../analysis/target';
import type { Result } from '../session';
import type { Judges } from './judges';

/** A document with more traces than this is not searched for earlier critiques when it opens. */
const MOST_RECALLED_TRACES = 20;

const SET_ASIDE = { critique: null, unjudged: NOT_ASKED };

interface Review {
  readonly trace: CritiquedTrace;
  readonly source: TraceTarget;
  readonly judge: string;
  /** With the check's own report at the time. New scores, a dismissed finding or a new config make another. */
  shown?: { readonly checked: TraceReport; readonly dismissed: string; readonly trace: CritiquedTrace };
}

/**
 * The critiques of an open document. After an edit they are looked up again in the cache, which goes by what the
 * judge was shown. So a critique lasts exactly as long as the text that it rests on, and comes back with an undo.
 */
export class Reviews {
  readonly #analysis: Analysis;
  readonly #judges: Judges;
  /** By the trace's id. */
  readonly #reviews = new Map<string, Review>();
  /** The texts of steps, by the trace's id. */
  readonly #dismissed = new Map<string, Set<string>>();
  #searchedFor: string | null = null;

  constructor(analysis: Analysis, judges: Judges) {
    this.#analysis = analysis;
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

  keep(trace: CritiquedTrace, source: TraceTarget, setup: JudgeSetup): void {
    this.#reviews.set(trace.id, { trace, source, judge: nameOf(setup) });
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
    const [last, dismissed] = [this.#reviews.get(trace.id), this.dismissedIn(trace)];
    const target = { ...source, trace };
    if (last && isCurrent(last, trace, source, setup)) {
      if (last.shown?.checked === trace && last.shown.dismissed === dismissed.join()) return last.shown.trace;
      // The cache holds neither failures nor costs, so the judge's own words are weighed again.
      const judgements = last.trace.steps.map((step, index) =>
        dismissed.includes(index) ? SET_ASIDE : step,
      );
      const shown = withJudgements(await findTrace(this.#analysis, target), judgements, last.trace.review);
      last.shown = { checked: trace, dismissed: dismissed.join(), trace: shown };
      return shown;
    }
    const cache = await this.#judges.cacheOf(setup);
    const known = await cache.known(target, { method: setup.method, dismissed });
    if (known.steps.every((_, step) => judgementAt(known, step) === null)) return trace;
    if (!last) this.keep(known, source, setup);
    return known;
  }
}

function isCurrent(last: Review, now: TraceReport, source: TraceTarget, setup: JudgeSetup): boolean {
  const { trace } = last;
  return (
    last.judge === nameOf(setup) &&
    last.source.text === source.text &&
    // Ids can repeat, and a new field map reads other steps from the same text.
    comparePositions(trace.range.start, now.range.start) === 0 &&
    trace.steps.length === now.steps.length &&
    trace.steps.every(({ text }, index) => text === now.steps[index]?.text)
  );
}

function nameOf({ endpoint, model, method }: JudgeSetup): string {
  return `${endpoint} ${model} ${method}`;
}
