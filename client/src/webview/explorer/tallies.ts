import type { RowResult, RunRow } from '../../../../server/src/protocol/explorer';
import {
  Examples,
  type FaultKind,
  isOpenToJudge,
  kindOf,
  largestFirst,
} from '../../../../server/src/protocol/faults';
import { pointsOf } from '../../../../server/src/protocol/marks';
import type { Cause } from '../../../../server/src/protocol/runs';

export interface Group extends FaultKind {
  count: number;
  readonly examples: Examples<{ readonly row: RunRow; readonly cause: Cause }>;
}

/** The failed traces by cause, among those that are checked so far. */
export class Faults {
  checked = 0;
  failed = 0;
  ungraded = 0;
  /** A judge could tell more of some. */
  hasOpen = false;
  readonly #groups = new Map<string, Group>();

  get list(): Group[] {
    return [...this.#groups.values()].sort(largestFirst);
  }

  add(row: RunRow): void {
    if (!row.result) return;
    const { cause, outcome, severity } = row.result;
    this.checked++;
    this.hasOpen ||= isOpenToJudge({ cause, outcome, severity, stepCount: row.stepCount });
    if (!cause) {
      if (outcome !== 'correct') this.ungraded++;
      return;
    }
    this.failed++;
    const group: Group = this.#groups.get(cause.title) ?? {
      ...kindOf(cause),
      count: 0,
      examples: new Examples(),
    };
    if (group.count++ === 0) this.#groups.set(cause.title, group);
    group.examples.add({ row, cause }, row.taskId ?? row.problem);
  }
}

/** What a run holds, which decides the columns, filters and notes that it gets. */
export class Contents {
  /** How many traces call each. */
  readonly tools = new Map<string, number>();
  hasTokens = false;
  hasTrials = false;
  hasAnswers = false;
  hasVotes = false;
  unscored = 0;
  /** Why the first of those has no score. */
  scoreNote: string | null = null;

  add({ calls, tokens, taskId, peers, result }: RunRow): void {
    for (const tool of calls?.tools ?? []) this.tools.set(tool, (this.tools.get(tool) ?? 0) + 1);
    this.hasTokens ||= tokens !== undefined;
    this.hasTrials ||= taskId !== undefined && peers !== undefined;
    this.hasAnswers ||= typeof result?.afterAnswer === 'number';
    if (result?.score !== null) return;
    this.unscored++;
    this.scoreNote ??= result.scoreNote;
    this.hasVotes ||= typeof peers?.votes === 'number';
  }
}

/** The three histograms. Each runs from 0 to 1. */
export class Histograms {
  readonly scores = { right: bins(10), wrong: bins(10), ungraded: bins(10) };
  /** Fewer bins, since a trace of five steps has only five places. */
  readonly firstErrors = { error: bins(5), warning: bins(5) };
  readonly afterAnswer = bins(10);

  add({ result, stepCount }: RunRow): void {
    if (!result) return;
    const { score, fault, afterAnswer } = result;
    const points = pointsOf(score);
    if (points !== null) count(this.scores[gradeOf(result)], points / 100);
    if (fault) {
      const place = fault.step === null ? 1 : (fault.step + 0.5) / stepCount;
      count(this.firstErrors[fault.source === 'error' ? 'error' : 'warning'], place);
    }
    if (afterAnswer !== null) count(this.afterAnswer, afterAnswer);
  }
}

/** A missing answer is wrong only where one was expected. */
export function gradeOf({ outcome, reference }: RowResult): 'right' | 'wrong' | 'ungraded' {
  if (outcome === 'correct') return 'right';
  return outcome === 'incorrect' || (outcome !== 'unknown' && reference !== null) ? 'wrong' : 'ungraded';
}

function bins(length: number): number[] {
  return Array<number>(length).fill(0);
}

function count(counts: number[], share: number): void {
  const bin = Math.min(counts.length - 1, Math.floor(share * counts.length));
  counts[bin] = (counts[bin] ?? 0) + 1;
}
