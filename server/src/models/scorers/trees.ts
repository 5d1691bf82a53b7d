import path from 'node:path';
import type { ModelRunner } from '../onnx/model-runner';
import type { TraceFeatures, Words } from './features/features';
import { haveSameColumns, type Clue } from './features/table';
import { mutedBy, rowWriter } from './features/views';
import type { Network } from './manifest';

/** A run costs less for each step the more it has, but no message to the model process should grow large. */
const STEPS_IN_A_RUN = 96;

export interface WeighedStep {
  /** Those of the step's clues that the trees can see. */
  readonly clues: readonly Clue[];
  /** The uncalibrated log-odds that the step is wrong: as it stands, and then without each clue. */
  readonly outputs: number[];
}

interface Question extends WeighedStep {
  readonly row: Float32Array;
}

/** One file of boosted trees. */
export class Trees {
  readonly network: Network;
  readonly #runner: ModelRunner;
  readonly #file: string;
  readonly #rowsOf: ReturnType<typeof rowWriter>;
  readonly #mutedBy: ReadonlyMap<string, readonly number[]>;
  /** An entry lasts for as long as a document's memo keeps the step's words. */
  readonly #lastAsked = new WeakMap<Words, Question>();

  constructor(network: Network, runner: ModelRunner, folder: string) {
    this.network = network;
    this.#runner = runner;
    this.#file = path.join(folder, network.file);
    this.#rowsOf = rowWriter(network.features);
    this.#mutedBy = mutedBy(network.features);
  }

  /** For each trace, its steps; none if it is outside the domain. If the traces are being edited, it keeps what will spare the next call work. */
  async weigh(
    traces: readonly TraceFeatures[],
    areEdited: boolean,
    signal?: AbortSignal,
  ): Promise<WeighedStep[][]> {
    const isVisible = ({ columns }: Clue): boolean => columns.some((name) => this.#mutedBy.has(name));
    const waiting: Question[] = [];
    const results: WeighedStep[][] = [];
    for (const { table, steps, scope } of traces) {
      const weighed: WeighedStep[] = [];
      results.push(weighed);
      if (scope.domain === null) continue;
      const rowOf = this.#rowsOf(table);
      for (const [step, words] of steps.entries()) {
        const asked: Question = {
          row: rowOf(step),
          clues: table.clues[step]?.filter(isVisible) ?? [],
          outputs: [],
        };
        const last = this.#lastAsked.get(words);
        const isKnown = last !== undefined && this.#answers(last, asked);
        weighed.push({ clues: asked.clues, outputs: (isKnown ? last : asked).outputs });
        if (isKnown) continue;
        if (areEdited) this.#lastAsked.set(words, asked);
        if (waiting.push(asked) === STEPS_IN_A_RUN) await this.#run(waiting.splice(0), signal);
      }
    }
    if (waiting.length > 0) await this.#run(waiting, signal);
    return results;
  }

  async #run(questions: readonly Question[], signal?: AbortSignal): Promise<void> {
    const width = this.network.features.length;
    const rows = questions.reduce((sum, { clues }) => sum + 1 + clues.length, 0);
    const data = new Float32Array(rows * width);
    let start = 0;
    for (const { row, clues } of questions) {
      for (const muted of [[], ...clues.map(({ columns }) => columns)]) {
        data.set(row, start);
        for (const column of muted) for (const at of this.#mutedBy.get(column) ?? []) data[start + at] = 0;
        start += width;
      }
    }
    const { wrong } = await this.#runner.run(this.#file, { features: { data, dims: [rows, width] } }, signal);
    if (!(wrong?.data instanceof Float32Array) || wrong.data.length !== rows)
      throw new TypeError(`${this.network.file} did not give one score for each step.`);
    const answers = [...wrong.data];
    for (const { clues, outputs } of questions) outputs.push(...answers.splice(0, 1 + clues.length));
  }

  /**
   * An edit moves some features of every step, such as its share of the words, but seldom across a value that a tree
   * splits at. Until one does, the trees give the same outputs.
   */
  #answers(last: Question, { row, clues }: Question): boolean {
    // The outputs of a run that is under way, or that failed, are missing.
    if (last.outputs.length !== 1 + clues.length) return false;
    if (!clues.every((clue, at) => haveSameColumns(clue, last.clues[at]))) return false;
    for (let at = 0; at < row.length; at++) {
      const before = last.row[at] ?? NaN;
      const now = row[at] ?? NaN;
      if (before !== now && isSplit(before, now, this.network.splits[at] ?? [])) return false;
    }
    return true;
  }
}

/** Whether the lowest split that either value lies under separates them. */
function isSplit(a: number, b: number, splits: readonly number[]): boolean {
  for (const split of splits) if (a <= split || b <= split) return a > split || b > split;
  return false;
}
