import { createHash } from 'node:crypto';
import { diffArrays } from 'diff';
import type { TraceText } from '../../protocol/labels';

/** A trace's content as short hashes: the same in a data file and in its record document, however either is saved. */
export interface Fingerprint {
  /** Of the problem, what came before it, and all the steps. */
  readonly trace: string;
  readonly id: string;
  readonly problem: string;
  readonly steps: readonly string[];
}

const STEP_NUMBER = /^[#*\s]{0,8}(?:step \d{1,4}\b[.:)]?|\d{1,3}[.)](?=\**\s))/i;
const POSITION = /^\d+(?:#\d+)?$/;
const UNSHOWABLE = /[\p{Surrogate}\0]/gu;

export function fingerprintOf({ id, problem, contextDigest, steps }: TraceText): Fingerprint {
  const parts = {
    problem: problemHash(problem),
    steps: steps.map(({ text }) => stepHash(text)),
  };
  return { trace: traceHash(parts, contextDigest), id, ...parts };
}

/** A step that is only renumbered is the same step. */
export function stepHash(text: string): string {
  return hashOf(text.replace(STEP_NUMBER, ''), 8);
}

export function problemHash(problem: string | null): string {
  return hashOf(problem ?? '', 12);
}

export function traceHash(
  { problem, steps }: Pick<Fingerprint, 'problem' | 'steps'>,
  context?: string | null,
): string {
  return hashOf([problem, ...steps, context ?? ''].join(' '), 16);
}

/** Whether it stands in the same place, and most of its parts are unchanged. */
export function mayBeEditOf(old: Fingerprint, now: Fingerprint): boolean {
  const isSameProblem = old.problem === now.problem;
  // Without an id of its own a trace goes by its position, which moves when another is put before it.
  const hasMoved = isSameProblem && POSITION.test(old.id) && POSITION.test(now.id);
  if (old.id !== now.id && !hasMoved) return false;
  const present = new Set(now.steps);
  const kept = old.steps.filter((step) => present.has(step)).length + Number(isSameProblem);
  return 2 * kept > Math.max(old.steps.length, now.steps.length) + 1;
}

/** From a step's index in `old` to its index in `now`. */
export function unchangedSteps(old: Fingerprint, now: Pick<Fingerprint, 'steps'>): Map<number, number> {
  const pairs = new Map<number, number>();
  let [from, to] = [0, 0];
  for (const { added, removed, count } of diffArrays([...old.steps], [...now.steps])) {
    if (!added && !removed) for (let step = 0; step < count; step++) pairs.set(from + step, to + step);
    if (!added) from += count;
    if (!removed) to += count;
  }
  return pairs;
}

function hashOf(text: string, digits: number): string {
  const plain = text.replace(UNSHOWABLE, '\uFFFD').replace(/\s+/g, ' ').trim();
  return createHash('sha256').update(plain).digest('hex').slice(0, digits);
}
