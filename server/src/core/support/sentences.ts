import { mayCalculate } from '../trace/calculation';
import type { Memo } from '../text/memo';
import { passagesOf, sentenceSteps } from '../trace/passages';
import type { Reasoning } from '../trace/trace';
import { figuresAmong, isComputed, isSmallCount, restates } from './figures';
import { addressesReader, declines, isFraming, labelEnd, onlyIntroduces, withoutCitations } from './framing';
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
/** The question comes last in what the model was told, and its figures are the likeliest operands. */
const MOST_ASKED_FIGURES = 4;
const MOST_CARRIED = 3;
/** Of the answer's own figures, so that a long answer costs no more for each sentence. */
const MOST_REMEMBERED = 200;
/** A step that a file gives may be of any length. */
const LONGEST_SENTENCE = 5000;

/** Null if the trace has no passages, or no reply to them. The checks and the scorer share it through the memo. */
export function groundingOf(reasoning: Reasoning, memo: Memo): Grounding | null {
  const steps = sentenceSteps(reasoning);
  if (steps.length === 0) return null;
  const [texts = [], passages = []] = [reasoning.steps, passagesOf(reasoning)].map((each) =>
    each.map(({ text }) => text),
  );
  return memo.latest(grounded, sourcesOf(reasoning, memo), steps, texts, passages);
}

function grounded(
  sources: Sources,
  steps: readonly number[],
  texts: readonly string[],
  passages: readonly string[],
): Grounding {
  const supported = figuresAmong(sources.background).slice(-MOST_ASKED_FIGURES);
  // "That is a fall of 0.6 points" rests on the source of the sentence before.
  let before: Word[] = [];
  const sentences = steps.map((step): Sentence => {
    const text = (texts[step] ?? '').slice(0, LONGEST_SENTENCE);
    const words = wordsIn(withoutCitations(text));
    const isOwnLabel = (word: Word): boolean =>
      word.end <= labelEnd(text) && !isFigure(word) && sources.holding(word.stem).length === 0;
    const claimed = words.filter((word) => isContent(word) && !isFraming(word) && !isOwnLabel(word));
    const best = sources.covering(new Set(claimed.map(({ stem }) => stem)), MOST_SOURCES);
    const absent = claimed.filter((word) => !isGiven(word, text, words, sources));
    supported.splice(0, supported.length - MOST_REMEMBERED);
    supported.push(...figuresAmong(claimed.filter((word) => !absent.includes(word))));
    const nearby = [before, ...best.slice(0, 2).map((source) => figuresAmong(source.words))];
    const computed = figuresAmong(absent).filter((word) => {
      const follows =
        supported.some(({ stem }) => stem === word.stem) ||
        isComputed(word, text, supported) ||
        nearby.some((figures) => isComputed(word, text, [...supported.slice(-MOST_CARRIED), ...figures]));
      if (follows) supported.push(word);
      return follows;
    });
    before = figuresAmong(best[0]?.words ?? []);
    const unseen = absent.filter((word) => !computed.includes(word));
    const claimsNothing =
      claimed.length === 0 ||
      declines(text) ||
      ((onlyIntroduces(text) || addressesReader(text)) &&
        !unseen.some((word) => isFigure(word) && !isSmallCount(word)));
    return { step, text, words, claimed, unseen, computed, sources: best, claimsNothing };
  });
  return {
    sources,
    sentences,
    calculates: texts.some(mayCalculate),
    isEnglish:
      isEnglish(sentences.map(({ text }) => text).join(' ')) &&
      2 * passages.filter((text) => isEnglish(text)).length >= passages.length,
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
      (minute === 0 && has(String(hour % 12 || 12)) && !sources.hasTimes)
    );
  }
  if (word.value !== undefined) return restates(word, text, sources.figures);
  // "Wi-Fi" for "WiFi".
  const at = words.indexOf(word);
  const joined = (a?: Word, b?: Word): boolean => {
    if (a === undefined || b?.start !== a.end + 1) return false;
    const [whole, rest] = wordsIn(text.slice(a.start, a.end) + text.slice(b.start, b.end));
    return whole !== undefined && !rest && has(whole.stem);
  };
  return joined(word, words[at + 1]) || joined(words[at - 1], word);
}
