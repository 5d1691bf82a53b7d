/** What was read from each text of a trace. */
export interface ReadTrace<Words> {
  readonly problem: Words;
  readonly steps: readonly Words[];
  /** For each step, the part that lies in claims which a check found true. */
  readonly verified: readonly Words[];
}

/** Evidence about a step that a hover can name. Its weight is how far the score moves without its columns. */
export interface Clue {
  readonly columns: readonly string[];
  readonly sentence: string;
}

export type Row = Readonly<Record<string, number | boolean>>;

/** What is known about each step of a trace. */
export class Table {
  /** A value for each step, by name. A column that a trace lacks is all zeros. */
  readonly columns = new Map<string, number[]>();
  readonly clues: readonly Clue[][];
  readonly steps: number;

  constructor(steps: number) {
    this.steps = steps;
    this.clues = Array.from({ length: steps }, () => []);
  }

  /** Adds columns named `family.key`. All rows must have the same keys, in the same order. */
  addRows<Step>(family: string, steps: readonly Step[], rowOf: (step: Step, index: number) => Row): void {
    const columns: number[][] = [];
    steps.forEach((each, step) => {
      const row = rowOf(each, step);
      let at = 0;
      for (const key in row) {
        const value = Number(row[key]);
        if (value) (columns[at] ??= this.#column(`${family}.${key}`))[step] = value;
        at++;
      }
    });
  }

  /** Adds one to a step's value, and tells whether it is the first. */
  tally(name: string, step: number): boolean {
    const column = this.#column(name);
    column[step] = (column[step] ?? 0) + 1;
    return column[step] === 1;
  }

  #column(name: string): number[] {
    let column = this.columns.get(name);
    if (!column) this.columns.set(name, (column = new Array<number>(this.steps).fill(0)));
    return column;
  }
}

export function haveSameColumns({ columns }: Clue, other?: Clue): boolean {
  return columns.length === other?.columns.length && columns.every((name, at) => name === other.columns[at]);
}

export function ratio(part: number, whole: number): number {
  return whole === 0 ? 0 : part / whole;
}

export function count<Item>(items: readonly Item[], holds: (item: Item) => boolean): number {
  let total = 0;
  for (const item of items) if (holds(item)) total++;
  return total;
}
