import { mean, sum } from '../../../core/statistics/statistics';
import type { Conflicts } from '../../../core/support/conflicts';
import { isExact } from '../../../core/support/figures';
import type { Grounding, Sentence } from '../../../core/support/sentences';
import type { Source } from '../../../core/support/sources';
import { isContent, isFigure, type Word } from '../../../core/support/words';
import { ratio } from '../features/table';

export type SupportRow = Readonly<Record<string, number>>;

/** By stem, in how many of the training documents. */
export interface Vocabulary {
  /** Sound answers added it to the passages, as their own manner and no new fact. */
  readonly added: ReadonlyMap<string, number>;
  /** The passages held it. */
  readonly common: ReadonlyMap<string, number>;
}

interface RunNode {
  readonly key: string;
  readonly next: Map<string, RunNode>;
}

const USUAL = 4;
const LONGEST_RUN = 4;
const CITES = /\b(?:passages?|context|documents?|sources?|article|according to)\b/i;
const CONCLUDES =
  /^\W*(?:overall|in (?:summary|conclusion|short)|therefore|so|thus|however|note|please|additionally)\b/i;
const HEDGES = /\b(?:may|might|could|likely|possibl[ey]|suggests?|appears?|seems?|probably)\b/i;
/** A word that this many excerpts hold says little about which of them is meant. */
const MOST_HOLDERS = 50;

/** Counts of how each sentence overlaps the passages. None is negative, since the head takes their logarithms.  */
export function supportRows(
  grounding: Grounding,
  found: Conflicts,
  { added, common }: Vocabulary,
): SupportRow[] {
  const { sources, sentences } = grounding;
  const runs = sharedRuns(sentences, sources.all);
  const unusual = sentences.map(({ unseen }) => unseen.filter(({ stem }) => (added.get(stem) ?? 0) < USUAL));
  const surpriseOf = (words: readonly Word[], counts: ReadonlyMap<string, number>): number =>
    sum(words.map(({ stem }) => 1 / Math.sqrt(1 + (counts.get(stem) ?? 0))));
  const surprises = sentences.map(({ unseen }) => surpriseOf(unseen, added));
  const meanSurprise = mean(surprises) ?? 0;
  const shares = sentences.map(({ claimed }, at) => ratio(unusual[at]?.length ?? 0, claimed.length));
  const claimedInAll = sum(sentences.map(({ claimed }) => claimed.length));
  const whole = {
    sentences: sentences.length,
    excerpts: sources.all.length,
    fieldShare: ratio(sources.all.filter(({ field }) => field).length, sources.all.length),
    replyUnseen: ratio(sum(sentences.map(({ unseen }) => unseen.length)), claimedInAll),
    replyUnusual: ratio(sum(unusual.map(({ length }) => length)), claimedInAll),
    replyFigures: sum(sentences.map(({ unseen }) => unseen.filter(isFigure).length)),
    replyWorst: shares.reduce((most, share) => Math.max(most, share), 0),
  };
  return sentences.map((sentence, at) => {
    const { text, words, claimed, unseen, computed } = sentence;
    const [best, rare] = [sentence.sources[0], unusual[at] ?? []];
    const coverOf = (some: readonly (Source | undefined)[]): number => {
      const stems = stemsIn(some);
      return ratio(claimed.filter(({ stem }) => stems.has(stem)).length, claimed.length);
    };
    const around = sources.all.slice(Math.max(0, (best?.index ?? 0) - 1), (best?.index ?? 0) + 2);
    const seen = claimed.filter(({ stem }) => sources.holding(stem).length > 0);
    const apart = seen
      .slice(1)
      .filter((word, index) => !meet(sources.holding(word.stem), sources.holding(seen[index]?.stem ?? '')));
    const near = stemsIn([...around, ...sentence.sources]);
    const astray = seen.filter(({ stem }) => !near.has(stem));
    const conflicts = (found.get(sentence) ?? []).map(({ kind }) => kind);
    const [denies, sourceDenies] = [words, best?.words ?? []].map((some) =>
      some.some(({ kind }) => kind === 'negation'),
    );
    const fields = sentence.sources.flatMap(({ field }) => field ?? []);
    return {
      ...whole,
      position: at,
      place: ratio(at + 1, sentences.length),
      words: words.length,
      claimed: claimed.length,
      framing: words.filter(isContent).length - claimed.length,
      claimsNothing: Number(sentence.claimsNothing),
      cites: Number(CITES.test(text)),
      concludes: Number(CONCLUDES.test(text)),
      hedges: Number(HEDGES.test(text)),
      unseen: unseen.length,
      unseenShare: ratio(unseen.length, claimed.length),
      unseenRun: longestRun(claimed, unseen),
      unusual: rare.length,
      unusualShare: shares[at] ?? 0,
      unusualRun: longestRun(claimed, rare),
      surprise: surprises[at] ?? 0,
      surpriseShare: ratio(surprises[at] ?? 0, claimed.length),
      surpriseLead: Math.max(0, (surprises[at] ?? 0) - meanSurprise),
      rarity: surpriseOf(unseen, common),
      rarityShare: ratio(surpriseOf(unseen, common), surpriseOf(claimed, common)),
      rarest: Math.max(0, ...rare.map((word) => surpriseOf([word], common))),
      astrayRarity: surpriseOf(astray, common),
      specificity: ratio(surpriseOf(claimed, common), claimed.length),
      names: claimed.filter(({ kind }) => kind === 'name').length,
      newPairs: runsOf(words, 2).filter((key) => !runs.has(key)).length,
      neighbours: mean([shares[at - 1], shares[at + 1]].flatMap((share) => share ?? [])) ?? 0,
      onlyAsked: claimed.length - seen.length - unseen.length - computed.length,
      figures: claimed.filter(isFigure).length,
      times: claimed.filter(({ kind }) => kind === 'time').length,
      days: claimed.filter(({ kind }) => kind === 'weekday').length,
      computed: computed.length,
      unseenFigures: unseen.filter((word) => isExact(word, text)).length,
      smallCounts: unseen.filter((word) => isFigure(word) && !isExact(word, text)).length,
      unseenDates: unseen.filter(({ kind }) => kind === 'month' || kind === 'weekday' || kind === 'year')
        .length,
      unseenNames: unseen.filter(({ kind }) => kind === 'name').length,
      astray: astray.length,
      astrayFigures: astray.filter(isFigure).length,
      astrayNames: astray.filter(({ kind }) => kind === 'name').length,
      apart: apart.length,
      apartShare: ratio(apart.length, seen.length),
      cover1: coverOf([best]),
      cover2: coverOf(sentence.sources.slice(0, 2)),
      cover3: coverOf(sentence.sources),
      coverAround: coverOf(around),
      ...Object.fromEntries(
        [2, 3, LONGEST_RUN].map((length) => {
          const keys = runsOf(words, length);
          return [`run${length}`, ratio(keys.filter((key) => runs.has(key)).length, keys.length)];
        }),
      ),
      denies: Number(denies),
      deniesAlone: Number(denies !== sourceDenies),
      fieldSources: fields.length,
      falseSources: fields.filter(({ flag }) => flag === false).length,
      nullSources: fields.filter(({ flag }) => flag === null).length,
      conflicts: conflicts.filter((kind) => !kind.endsWith('field') && kind !== 'new-figure').length,
      conflictsWithFalse: conflicts.filter((kind) => kind === 'false-field').length,
      conflictsWithNull: conflicts.filter((kind) => kind === 'null-field').length,
    };
  });
}

/** The runs of words in the sentences that the passages have too. */
function sharedRuns(sentences: readonly Sentence[], sources: readonly Source[]): Set<string> {
  // A tree of the sentences' runs spares a string for each word of the passages.
  const root: RunNode = { key: '', next: new Map() };
  for (const { words } of sentences) {
    for (const start of words.keys()) {
      words.slice(start, start + LONGEST_RUN).reduce((node, { stem }) => {
        const next = node.next.get(stem) ?? {
          key: node === root ? stem : `${node.key} ${stem}`,
          next: new Map(),
        };
        node.next.set(stem, next);
        return next;
      }, root);
    }
  }
  const shared = new Set<RunNode>();
  for (const { words } of sources) {
    for (let start = 0; start < words.length; start++) {
      let node: RunNode | undefined = root;
      for (let at = start, word; (word = words[at]) && (node = node.next.get(word.stem)); at++)
        shared.add(node);
    }
  }
  return new Set(Array.from(shared, ({ key }) => key));
}

function stemsIn(sources: readonly (Source | undefined)[]): Set<string> {
  const stems = new Set<string>();
  for (const source of sources) for (const { stem } of source?.words ?? []) stems.add(stem);
  return stems;
}

function runsOf(words: readonly Word[], length: number): string[] {
  const stems = words.map(({ stem }) => stem);
  return stems.slice(length - 1).map((_, start) => stems.slice(start, start + length).join(' '));
}

/** Whether two words ever stand in one excerpt. */
function meet(a: readonly Source[], b: readonly Source[]): boolean {
  return (
    Math.min(a.length, b.length) > MOST_HOLDERS ||
    (a.length < b.length ? a.some((each) => b.includes(each)) : b.some((each) => a.includes(each)))
  );
}

function longestRun(words: readonly Word[], marked: readonly Word[]): number {
  let [longest, run] = [0, 0];
  for (const word of words) longest = Math.max(longest, (run = marked.includes(word) ? run + 1 : 0));
  return longest;
}
