import { isFields } from './vocabulary';
import type { StepReport, TraceReport } from './report';

/** One row of two runs side by side. Each side is the index of a step, or null where that run has none to match. */
export interface AlignedRow {
  readonly old: number | null;
  readonly new: number | null;
  /** Calls are the same if their tool and arguments are, and other steps if their text is. */
  readonly isSame: boolean;
}

export interface Alignment {
  /** They hold every step of both runs, in order. */
  readonly rows: readonly AlignedRow[];
  /** The row of the first calls that differ, or where none do, of the first steps that do. Null if all are the same. */
  readonly firstDifference: number | null;
}

type Steps = Pick<TraceReport, 'steps'>;
type Call = NonNullable<StepReport['call']>;
type Match = readonly [old: number | null, now: number | null];

/** Puts each call beside the other run's equal call, or else beside one to the same tool. The other steps fill the gaps. */
export function alignByCall(before: Steps, after: Steps): Alignment {
  const [olds, news] = [callsOf(before), callsOf(after)];
  const rows: AlignedRow[] = [];
  let [old, now] = [0, 0];
  const fillUntil = (oldEnd: number, newEnd: number): void => {
    while (old < oldEnd || now < newEnd) {
      const isSame = old < oldEnd && now < newEnd && wordsOf(before.steps[old]) === wordsOf(after.steps[now]);
      rows.push({ old: old < oldEnd ? old++ : null, new: now < newEnd ? now++ : null, isSame });
    }
  };
  let firstCall: number | undefined;
  for (const [oldAt, newAt] of matchesOf(olds, news)) {
    const [left, right] = [olds[oldAt ?? -1], news[newAt ?? -1]];
    fillUntil(left?.step ?? old, right?.step ?? now);
    const isSame = left?.key === right?.key;
    if (!isSame) firstCall ??= rows.length;
    rows.push({ old: left ? old++ : null, new: right ? now++ : null, isSame });
  }
  fillUntil(before.steps.length, after.steps.length);
  const first = firstCall ?? rows.findIndex(({ isSame }) => !isSame);
  return { rows, firstDifference: first < 0 ? null : first };
}

/** The same for two calls to one tool with equal arguments, in whatever order their keys stand. */
function callKey(call: Call): string {
  return JSON.stringify([call.name, call.arguments], (_, value: unknown) =>
    isFields(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value,
  );
}

/** How a row's calls differ, as a sentence. Null for other rows. */
export function callDifference(row: AlignedRow, before: Steps, after: Steps): string | null {
  const [old, now] = [before.steps[row.old ?? -1]?.call, after.steps[row.new ?? -1]?.call];
  if (row.isSame || (!old && !now)) return null;
  if (!old || !now) return `Only the ${old ? 'old' : 'new'} run calls ${(old ?? now)?.name ?? ''} here.`;
  if (old.name !== now.name) return `The old run calls ${old.name}, and the new one ${now.name}.`;
  return `In ${now.name}, ${changeIn(old.arguments, now.arguments, '') ?? 'the arguments differ'}.`;
}

interface Placed {
  readonly step: number;
  readonly name: string;
  readonly key: string;
}

/** The table has a cell for each pair of calls. Longer runs are matched by position. */
const MOST_CELLS = 25_000_000;
const LONGEST_VALUE = 60;

function callsOf({ steps }: Steps): Placed[] {
  return steps.flatMap(({ call }, step) => (call ? { step, name: call.name, key: callKey(call) } : []));
}

function matchesOf(olds: readonly Placed[], news: readonly Placed[]): Match[] {
  const ids = new Map<string, number>();
  const idOf = (text: string): number => ids.get(text) ?? ids.set(text, ids.size).size - 1;
  const numbered = (calls: readonly Placed[]): number[][] =>
    calls.map(({ key, name }) => [idOf(key), idOf(name)]);
  const [lefts, rights] = [numbered(olds), numbered(news)];
  /** An equal call outweighs two that only share a tool. */
  const worth = (i: number, j: number): number =>
    lefts[i]?.[0] === rights[j]?.[0] ? 3 : Number(lefts[i]?.[1] === rights[j]?.[1]);
  const width = news.length + 1;
  const fits = olds.length * news.length <= MOST_CELLS;
  const table = new Uint16Array(fits ? (olds.length + 1) * width : 0);
  const best = (i: number, j: number): number => table[i * width + j] ?? 0;
  for (let i = olds.length - 1; fits && i >= 0; i--)
    for (let j = news.length - 1; j >= 0; j--)
      table[i * width + j] = Math.max(best(i + 1, j), best(i, j + 1), best(i + 1, j + 1) + worth(i, j));
  const matches: Match[] = [];
  for (let [i, j] = [0, 0]; i < olds.length || j < news.length;) {
    const areLeft = i < olds.length && j < news.length;
    if (areLeft && (!fits || best(i, j) === best(i + 1, j + 1) + worth(i, j))) matches.push([i++, j++]);
    else if (j === news.length || (areLeft && best(i, j) === best(i + 1, j))) matches.push([i++, null]);
    else matches.push([null, j++]);
  }
  return matches;
}

function changeIn(old: unknown, now: unknown, path: string): string | undefined {
  const areLists = Array.isArray(old) && Array.isArray(now);
  if (!areLists && !(isFields(old) && isFields(now)))
    return old === now
      ? undefined
      : `${path || 'the input'} was ${shown(old, now)} and is now ${shown(now, old)}`;
  const [before, after] = [new Map(Object.entries(old)), new Map(Object.entries(now))];
  for (const key of new Set([...before.keys(), ...after.keys()])) {
    const inner = areLists ? `${path}[${key}]` : path ? `${path}.${key}` : key;
    const change = changeIn(before.get(key), after.get(key), inner);
    if (change) return change;
  }
  return undefined;
}

/** A long value is shown from shortly before it parts from the other. */
function shown(value: unknown, other: unknown): string {
  if (value === undefined) return 'absent';
  const [text, rival] = [JSON.stringify(value), JSON.stringify(other ?? null)];
  if (text.length <= LONGEST_VALUE) return text;
  let shared = 0;
  while (shared < text.length && text[shared] === rival[shared]) shared++;
  const start = Math.max(0, shared - LONGEST_VALUE / 3);
  const end = start + LONGEST_VALUE;
  return `${start > 0 ? '…' : ''}${text.slice(start, end)}${end < text.length ? '…' : ''}`;
}

function wordsOf(step: StepReport | undefined): string | undefined {
  return step?.text.replace(/\s+/g, ' ').trim();
}
