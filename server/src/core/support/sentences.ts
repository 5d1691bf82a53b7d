import type { Memo } from '../text/memo';
import { isCalculation, passagesOf, sentenceSteps } from '../trace/passages';
import type { Reasoning } from '../trace/trace';
import { isComputed, restates } from './figures';
import { declines, isFraming, onlyIntroduces, withoutCitations } from './framing';
import { isEnglish } from './language';
import { sourcesOf, type Source, type Sources } from './sources';
import { isContent, isFigure, wordsIn, type Word } from './words';

/** A sentence of the reply, held against the passages. */
export interface Sentence {
  readonly step: number;
  readonly text: string;
  readonly words: readonly Word[];
  /** The words that say something of the world. */
  readonly claimed: readonly Word[];
  /** Those of them that the model was given nowhere. A figure that follows from given ones is not among them. */
  readonly unseen: readonly Word[];
  readonly computed: readonly Word[];
  /** The excerpt that supports it best, and those that add most to that. */
  readonly sources: readonly Source[];
  /** It introduces, or declines to answer. */
  readonly claimsNothing: boolean;
}

export interface Grounding {
  readonly sources: Sources;
  readonly sentences: readonly Sentence[];
  /** Some step, perhaps of the thinking, writes out a calculation. */
  readonly calculates: boolean;
  /** The reply and most of the passages are. Only then do their overlaps mean what they were measured to. */
  readonly isEnglish: boolean;
}

const MOST_SOURCES = 3;
/** A step that a file gives may be of any length. */
const LONGEST_SENTENCE = 5000;

/** Null if the trace has no passages, or no reply to them. */
export function groundingOf(reasoning: Reasoning, memo: Memo): Grounding | null {
  const steps = sentenceSteps(reasoning);
  if (steps.length === 0) return null;
  const sources = sourcesOf(reasoning, memo);
  const supported: number[] = [];
  const sentences = steps.map((step): Sentence => {
    const text = (reasoning.steps[step]?.text ?? '').slice(0, LONGEST_SENTENCE);
    const words = wordsIn(withoutCitations(text));
    const claimed = words.filter((word) => isContent(word) && !isFraming(word));
    const best = sources.covering(new Set(claimed.map(({ stem }) => stem)), MOST_SOURCES);
    const absent = claimed.filter((word) => !isGiven(word, text, words, sources));
    const valuesOf = (some: readonly Word[] = []): number[] => some.flatMap(({ value }) => value ?? []);
    supported.push(...valuesOf(claimed.filter((word) => !absent.includes(word))));
    const computed = absent.filter((word) => {
      if (word.value === undefined) return false;
      const follows =
        supported.includes(word.value) || isComputed(word, text, [...valuesOf(best[0]?.words), ...supported]);
      if (follows) supported.push(word.value);
      return follows;
    });
    const unseen = absent.filter((word) => !computed.includes(word));
    const claimsNothing =
      claimed.length === 0 || declines(text) || (onlyIntroduces(text) && !unseen.some(isFigure));
    return { step, text, words, claimed, unseen, computed, sources: best, claimsNothing };
  });
  const passages = passagesOf(reasoning);
  return {
    sources,
    sentences,
    calculates: reasoning.steps.some(({ text }) => isCalculation(text)),
    isEnglish:
      isEnglish(sentences.map(({ text }) => text).join(' ')) &&
      2 * passages.filter(({ text }) => isEnglish(text)).length >= passages.length,
  };
}

function isGiven(word: Word, text: string, words: readonly Word[], sources: Sources): boolean {
  const has = (stem: string): boolean => sources.holding(stem).length > 0 || sources.isInBackground(stem);
  if (has(word.stem)) return true;
  if (word.kind === 'time') {
    // "5:30" may be the afternoon's, and "at 5" may stand for 5 pm.
    const [hour = 0, minute = 0] = word.stem.split(':').map(Number);
    const isOpen = !/m\.?$/i.test(text.slice(word.start, word.end));
    return (
      (isOpen && has(`${(hour + 12) % 24}:${minute}`)) ||
      (minute === 0 && sources.values.includes(hour % 12 || 12) && !sources.hasTimes)
    );
  }
  if (word.value !== undefined) return restates(word, text, sources.values);
  // "Wi-Fi" for "WiFi".
  const at = words.indexOf(word);
  const joined = (a?: Word, b?: Word): boolean =>
    a !== undefined &&
    b?.start === a.end + 1 &&
    has(wordsIn(text.slice(a.start, a.end) + text.slice(b.start, b.end))[0]?.stem ?? '');
  return joined(word, words[at + 1]) || joined(words[at - 1], word);
}
