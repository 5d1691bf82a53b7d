import type { Usage } from './critique';
import type { CritiquesUsed } from './judging';
import type { Aggregate, Failure } from './report';
import type { Cause, Sample } from './runs';

/** A run's failed traces by cause, as `faults --format json` prints them. */
export interface Faults {
  readonly schema: 1;
  readonly scorer: string;
  readonly aggregate: Aggregate;
  readonly critiques: CritiquesUsed | null;
  readonly traces: number;
  /** The groups' counts add up to it. */
  readonly failed: number;
  /** Those that no reference or grade settles, and in which nothing was found. */
  readonly ungraded: number;
  /** Those that are graded right despite a proved error. */
  readonly flawed: number;
  /** The largest first. */
  readonly groups: readonly FaultGroup[];
  /** Null without a judge. */
  readonly usage: Usage | null;
  readonly problems: readonly Failure[];
}

/** What the traces of one group share. */
export type FaultKind = Pick<Cause, 'title' | 'kind' | 'rule' | 'usesReference'>;

export interface FaultGroup extends FaultKind {
  readonly count: number;
  /** In the run's order. An id that several traces have is followed by its place, as in "q7 (record 12)". */
  readonly ids: readonly string[];
  /** Up to three, of different problems where there are so many. Each has its bare id, beside its place. */
  readonly examples: readonly FaultExample[];
}

export type FaultExample = Pick<Cause, 'step' | 'message' | 'directive'> &
  Pick<Sample, 'id' | 'file' | 'line' | 'place' | 'answer' | 'reference'> & {
    /** On one line, and without its middle if it is long. */
    readonly problem: string | null;
  };

const OPEN_KINDS = new Set<Cause['kind']>(['judge', 'near-miss', 'tool', 'gate', 'unknown']);

/** Whether a judge could tell more: nothing proves why the trace failed, or nothing tells whether it did. */
export function isOpenToJudge({
  cause,
  outcome,
  severity,
  stepCount,
}: Pick<Sample, 'cause' | 'outcome' | 'severity' | 'stepCount'>): boolean {
  if (outcome === 'correct' || stepCount === 0) return false;
  return cause?.kind === 'rule' ? severity !== 'error' : !cause || OPEN_KINDS.has(cause.kind);
}

export function kindOf({ title, kind, rule, usesReference }: FaultKind): FaultKind {
  return { title, kind, rule, ...(usesReference && { usesReference }) };
}

/** Of two that are as large, one with a cause comes first. Their order never depends on the run's. */
export function largestFirst(a: FaultKind & { count: number }, b: FaultKind & { count: number }): number {
  return (
    b.count - a.count ||
    Number(a.kind === 'unknown') - Number(b.kind === 'unknown') ||
    Number(a.title > b.title) - Number(a.title < b.title)
  );
}

/** The title without the rule that ends it, for where the two are set apart. */
export function headingOf({ title, rule }: FaultKind): string {
  return rule === null ? title : title.slice(0, -` (${rule})`.length);
}

const MOST_EXAMPLES = 3;

/** The first few of a group, of different problems as far as it has them: one problem's samples mostly fail alike. */
export class Examples<Example> {
  readonly #byProblem = new Map<string | symbol, Example>();
  readonly #spares: Example[] = [];

  get isFull(): boolean {
    return this.#byProblem.size === MOST_EXAMPLES;
  }

  get list(): Example[] {
    return [...this.#byProblem.values(), ...this.#spares].slice(0, MOST_EXAMPLES);
  }

  add(example: Example, problem: string | null): void {
    if (this.isFull) return;
    if (!problem) this.#byProblem.set(Symbol(), example);
    else if (!this.#byProblem.has(problem)) this.#byProblem.set(problem, example);
    else if (this.#spares.length < MOST_EXAMPLES) this.#spares.push(example);
  }
}

/** Null if it differs among the examples, and so is no advice for the group. */
export function sharedDirective([first, ...others]: readonly Pick<Cause, 'directive'>[]): string | null {
  return first && others.every(({ directive }) => directive === first.directive) ? first.directive : null;
}
