import type { Pieces } from './pieces';
import { ratio, type ReadTrace, type Table } from './table';

/** A hover remarks on what is new in a step from this many unseen pairs of tokens on. */
const MUCH_NEW = 15;
const FAMILIES = ['newMaths', 'newWords', 'newPairs'] as const;
const MUCH_NEW_CLUE = {
  columns: FAMILIES.flatMap((family) => [`${family}.fresh`, `${family}.unverified`]),
  sentence: 'It brings in much that is new and that no check could confirm.',
};

type PiecedTrace = ReadTrace<{ readonly pieces: Pieces }>;

interface History {
  readonly piece: number;
  /** The first and the last text that wrote it. */
  origin: Tally | null;
  last: Tally | null;
  isVerified: boolean;
}

/** Counts of a text's distinct pieces. */
class Tally {
  size = 0;
  fresh = 0;
  verified = 0;
  fromProblem = 0;
  firstFromProblem = 0;
  fromPrevious = 0;
  takenUp = 0;
  takenUpNext = 0;
}

/** How much of a step is new, and how much of that later steps take up. Errors come in with what is new. */
export function addNovelty(table: Table, trace: PiecedTrace): void {
  for (const family of FAMILIES) {
    const [problem, ...steps] = talliesOf(trace, family);
    table.addRows(family, steps, (tally, step) => ({
      fresh: tally.fresh,
      unverified: tally.fresh - tally.verified,
      freshShare: ratio(tally.fresh, tally.size),
      problemShare: ratio(tally.fromProblem, tally.size),
      problemCovered: ratio(tally.firstFromProblem, problem?.size ?? 0),
      previousShare: ratio(tally.fromPrevious, tally.size),
      previousKept: ratio(tally.fromPrevious, steps[step - 1]?.size ?? 0),
      takenUp: tally.takenUp,
      takenUpNext: ratio(tally.takenUpNext, tally.fresh),
    }));
  }
  table.columns.get('newPairs.unverified')?.forEach((unverified, step) => {
    if (unverified >= MUCH_NEW) table.clues[step]?.push(MUCH_NEW_CLUE);
  });
}

/** The problem's, and then each step's. */
function talliesOf({ problem, steps, verified }: PiecedTrace, family: keyof Pieces): Tally[] {
  const texts = [problem, ...steps];
  const total = [...texts, ...verified].reduce((sum, { pieces }) => sum + pieces[family].length, 0);
  const histories = new Array<History | undefined>(2 ** Math.ceil(Math.log2(2 * total + 1)));
  const tallies: Tally[] = [];
  texts.forEach(({ pieces }, at) => {
    const tally = new Tally();
    const previous = at > 1 ? tallies[at - 1] : undefined;
    for (const piece of pieces[family]) note(historyOf(piece, histories), tally, tallies[0], previous);
    for (const piece of (at > 0 && verified[at - 1]?.pieces[family]) || []) {
      const history = historyOf(piece, histories);
      if (history.origin !== tally || history.isVerified) continue;
      history.isVerified = true;
      tally.verified++;
    }
    tallies.push(tally);
  });
  return tallies;
}

/** Also credits the step that brought the piece in, if it comes again here for the first time. */
function note(history: History, tally: Tally, problem?: Tally, previous?: Tally): void {
  const { origin, last } = history;
  if (last === tally) return;
  history.origin ??= tally;
  history.last = tally;
  tally.size++;
  if (last === previous) tally.fromPrevious++;
  if (last === problem) tally.firstFromProblem++;
  if (origin === null) tally.fresh++;
  else if (origin === problem) tally.fromProblem++;
  else if (origin === last) {
    origin.takenUp++;
    if (origin === previous) origin.takenUpNext++;
  }
}

/** A `Map` is slow with keys that are not small integers. The slots are a power of two, and never all taken. */
function historyOf(piece: number, slots: (History | undefined)[]): History {
  for (let slot = piece & (slots.length - 1); ; slot = (slot + 1) & (slots.length - 1)) {
    const history = (slots[slot] ??= { piece, origin: null, last: null, isVerified: false });
    if (history.piece === piece) return history;
  }
}
