import type { Memo } from '../text/memo';
import { backgroundOf, passagesOf } from '../trace/passages';
import type { Reasoning } from '../trace/trace';
import { excerptsOf, type Excerpt } from './excerpts';
import { figuresAmong } from './figures';
import { isContent, wordsIn, type Word } from './words';

/** An excerpt with its place among all of them. */
export interface Source extends Excerpt {
  readonly index: number;
  readonly passage: number;
  readonly text: string;
}

/** The checks, each trial of a fix and the scorer all ask for the same. */
export function sourcesOf(reasoning: Pick<Reasoning, 'events'>, memo: Memo): Sources {
  const [passages = [], background = []] = [passagesOf, backgroundOf].map((of) =>
    of(reasoning).map(({ text }) => text),
  );
  return memo.latest(indexed, passages, background, memo);
}

function indexed(passages: readonly string[], background: readonly string[], memo: Memo): Sources {
  return new Sources(passages, background, memo);
}

/** What a reply could rest on, by word. */
export class Sources {
  readonly all: Source[] = [];
  /** The words of the question and of the other messages. */
  readonly background: readonly Word[];
  /** Those of the passages and the background, each once. */
  readonly figures: readonly Word[];
  readonly hasTimes: boolean;
  readonly hasFields: boolean;
  readonly #byStem = new Map<string, Source[]>();
  readonly #told: ReadonlySet<string>;

  constructor(passages: readonly string[], background: readonly string[], memo: Memo) {
    for (const [passage, text] of passages.entries())
      for (const { span, words, field } of memo.read(excerptsOf, text))
        this.all.push({ span, words, field, index: this.all.length, passage, text });
    this.background = background.flatMap((text) => memo.read(allWordsIn, text));
    this.#told = new Set(this.background.map(({ stem }) => stem));
    for (const source of this.all) {
      for (const word of source.words) {
        if (!isContent(word)) continue;
        const holders = this.#byStem.get(word.stem);
        if (!holders) this.#byStem.set(word.stem, [source]);
        else if (holders.at(-1) !== source) holders.push(source);
      }
    }
    const figures = [this.background, ...this.all.map(({ words }) => words)].flatMap(figuresAmong);
    const keyOf = ({ kind, stem, scale, unit }: Word): string =>
      [kind, stem, scale, unit?.dimension, unit?.sizes[0]].join();
    this.figures = [...new Map(figures.map((word) => [keyOf(word), word])).values()];
    this.hasFields = this.all.some(({ field }) => field);
    this.hasTimes = this.all.some(({ words }) => words.some(({ kind }) => kind === 'time'));
  }

  /** In their order. */
  holding(stem: string): readonly Source[] {
    return this.#byStem.get(stem) ?? [];
  }

  isInBackground(stem: string): boolean {
    return this.#told.has(stem);
  }

  /** Those that hold most of the stems, where a rare one counts for more. In a tie the shorter comes first. */
  nearest(stems: Iterable<string>, most: number): Source[] {
    const [gains, met] = [new Float64Array(this.all.length), [] as Source[]];
    for (const stem of stems) {
      const holders = this.holding(stem);
      const weight = 1 + 1 / Math.sqrt(holders.length);
      for (const source of holders) {
        if (gains[source.index] === 0) met.push(source);
        gains[source.index] = (gains[source.index] ?? 0) + weight;
      }
    }
    const leads = (a: Source, b: Source): boolean =>
      ((gains[a.index] ?? 0) - (gains[b.index] ?? 0) || b.words.length - a.words.length) > 0;
    const best: Source[] = [];
    for (const source of met) {
      const last = best[most - 1];
      if (last && !leads(source, last)) continue;
      const place = best.findLastIndex((other) => !leads(source, other)) + 1;
      if (place < most) best.splice(place, 0, source);
      best.length = Math.min(best.length, most);
    }
    return best;
  }

  /** Each is the one that adds most to those before it. */
  covering(stems: ReadonlySet<string>, most: number): Source[] {
    const [chosen, left] = [[] as Source[], new Set(stems)];
    while (chosen.length < most) {
      const [best] = this.nearest(left, 1);
      if (!best) break;
      chosen.push(best);
      for (const { stem } of best.words) left.delete(stem);
    }
    return chosen;
  }
}

function allWordsIn(text: string): Word[] {
  return wordsIn(text);
}
