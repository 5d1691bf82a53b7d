import { cuesIn } from './cues';
import { columnsOf, count, ratio, type FeatureSet, type TokenisedTrace } from './feature-set';
import { contentWords } from './novelty';
import { valueOf } from './number-flow';
import type { Token } from './tokens';

/** Of a longer problem only the end is matched, which keeps the work linear. */
const MAX_SENTENCES = 16;
const SENTENCE_ENDS = new Set(['.', '?', ';']);

/** The words and numbers of a step, or of one sentence of the problem. */
interface Content {
  readonly words: ReadonlySet<string>;
  readonly numbers: ReadonlySet<number>;
}

interface Sentence extends Content {
  readonly tokens: readonly Token[];
}

/** The sentence of the problem that each step works on. Hard sentences get misread, and some get left out. */
export function alignmentFeatures({ problem, steps }: TokenisedTrace): FeatureSet {
  const sentences = sentencesOf(problem).slice(-MAX_SENTENCES);
  const contents = steps.map(contentOf);
  const isEverUsed = (value: number): boolean => contents.some(({ numbers }) => numbers.has(value));
  const matches = sentences.map((sentence) => {
    const strengths = contents.map(matcherFor(sentence, sentences));
    const cues = cuesIn(sentence.tokens);
    return {
      sentence,
      strengths,
      peak: strengths.reduce((peak, strength) => Math.max(peak, strength), 0),
      neglected: count(sentence.numbers, (value) => !isEverUsed(value)),
      comparisons: cues.get('compare')?.count ?? 0,
      conditions: ['negation', 'trial', 'remove', 'only'].reduce(
        (total, kind) => total + (cues.get(kind)?.count ?? 0),
        0,
      ),
    };
  });
  const visits = new Map<Sentence, number>();
  const rows = contents.map(({ numbers }, step): Record<string, number | boolean> => {
    const ranked = matches
      .map((match) => ({ ...match, strength: match.strengths[step] ?? 0 }))
      .sort((a, b) => b.strength - a.strength);
    const [best, second] = ranked;
    if (!best?.strength) return {};
    const { sentence, strength, peak, neglected, comparisons, conditions } = best;
    const owned = ranked.filter((match) => match.strength > 0 && match.strength === match.peak);
    visits.set(sentence, (visits.get(sentence) ?? 0) + 1);
    return {
      strength,
      secondStrength: second?.strength ?? 0,
      ofPeak: strength / peak,
      visit: visits.get(sentence) ?? 0,
      sentencesLeft: sentences.length - sentences.indexOf(sentence),
      sentenceLength: sentence.tokens.length,
      sentenceNumbers: sentence.numbers.size,
      numbersLeftOut: count(sentence.numbers, (value) => !numbers.has(value)),
      neglected,
      comparisons,
      conditions,
      owned: owned.length,
      ownedNeglected: count(owned, (match) => match.neglected > 0),
      ownedComparisons: count(owned, (match) => match.comparisons > 0),
      leastCovered: Math.min(...matches.map((match) => match.peak)),
    };
  });
  return { columns: columnsOf('sentence', rows), clues: [] };
}

/** How much of the sentence a step holds, from 0 to 1. What other sentences also hold counts for less. */
function matcherFor(sentence: Sentence, all: readonly Sentence[]): (step: Content) => number {
  const words = [...sentence.words].map((word) => ({
    word,
    weight: 1 / count(all, (other) => other.words.has(word)),
  }));
  const whole = words.reduce((total, { weight }) => total + weight, sentence.numbers.size);
  return (step) => {
    const numbers = count(sentence.numbers, (value) => step.numbers.has(value));
    return ratio(
      words.reduce((total, { word, weight }) => total + (step.words.has(word) ? weight : 0), numbers),
      whole,
    );
  };
}

function sentencesOf(tokens: readonly Token[]): Sentence[] {
  const ends = tokens.flatMap(({ text }, at) =>
    SENTENCE_ENDS.has(text) || at === tokens.length - 1 ? [at + 1] : [],
  );
  return ends
    .map((end, at) => tokens.slice(ends[at - 1] ?? 0, end))
    .filter((sentence) => sentence.length > 2)
    .map((sentence) => ({ ...contentOf(sentence), tokens: sentence }));
}

function contentOf(tokens: readonly Token[]): Content {
  return { words: contentWords(tokens), numbers: new Set(tokens.flatMap((token) => valueOf(token) ?? [])) };
}
