import type { TextTokenizer } from '../../runtime/convert/tokenizer';
import type { Reading, Segment } from '../../runtime/language/reading';

/** The frozen language model, converted with `READER_CONVERSION`. */
export interface LanguageModel {
  readonly tokenizer: TextTokenizer;
  read(segments: readonly Segment[], signal?: AbortSignal): AsyncIterable<Reading>;
}

/** What the language model made of one step. */
export interface Impression {
  /** For each digit that the step writes, the log-probabilities of 0 to 9 at its place. */
  readonly digits: readonly (readonly number[])[];
  /** Its hidden states: the mean of a middle layer, the mean of the last, and the middle layer at the step's end. */
  readonly state: Float32Array;
  /** Earlier steps had left the window, or the step was too long to read whole. */
  readonly isPartial: boolean;
}

/** SmolLM2 spells every number digit by digit, with these tokens. */
const DIGIT_TOKENS = [32, 33, 34, 35, 36, 37, 38, 39, 40, 41];

export const READER_CONVERSION = { tappedLayers: [21], tappedTokens: DIGIT_TOKENS };

/** Attention slows with length, and so small a model makes little of distant text. */
const WINDOW_TOKENS = 2048;
const KEPT_TOKENS = 384;
const MAX_PASSAGE_TOKENS = 768;
/** No token is longer, so this bounds the tokenizer's work on a pasted blob. */
const MAX_PASSAGE_CHARACTERS = 16 * MAX_PASSAGE_TOKENS;

/** Reads the steps as a reply to the problem. An impression depends only on the text up to its step. */
export async function* impressionsOf(
  model: LanguageModel,
  problem: string,
  steps: readonly string[],
  signal?: AbortSignal,
): AsyncGenerator<Impression> {
  const { tokenizer } = model;
  const encode = (text: string): number[] =>
    tokenizer.encode(text.slice(0, MAX_PASSAGE_CHARACTERS)).slice(0, MAX_PASSAGE_TOKENS);
  const marked = (text: string): number[] => tokenizer.encode(...tokenizer.withMarkers(text));
  const opening = [
    ...marked('<|im_start|>user\n'),
    ...encode(plain(problem)),
    ...marked('<|im_end|>\n<|im_start|>assistant\n'),
  ];
  const segments = steps.map((step) => encode(`${plain(step)}\n\n`));
  for (const { from, first, end } of windowsOver(segments, WINDOW_TOKENS - opening.length)) {
    let step = from - 1;
    let before: Reading | null = null;
    for await (const reading of model.read([opening, ...segments.slice(from, end)], signal)) {
      const tokens = segments[step];
      if (before && tokens && step >= first) {
        const isPartial = from > 0 || tokens.length === MAX_PASSAGE_TOKENS;
        yield { digits: digitsOf(tokens, before, reading), state: pooled(reading, tokens.length), isPartial };
      }
      [before, step] = [reading, step + 1];
    }
  }
}

function plain(text: string): string {
  return text.trim().replaceAll('\r\n', '\n').normalize();
}

/** Each window reads the steps from `from` to before `end`, and is the first to reach those from `first` on. */
function* windowsOver(
  segments: readonly Segment[],
  room: number,
): Generator<{ from: number; first: number; end: number }> {
  const lengthAt = (step: number): number => segments[step]?.length ?? Infinity;
  for (let first = 0; first < segments.length; ) {
    let [from, end, used] = [first, first, 0];
    while (used + lengthAt(from - 1) <= KEPT_TOKENS) used += lengthAt(--from);
    while (used + lengthAt(end) <= room) used += lengthAt(end++);
    yield { from, first, end };
    first = end;
  }
}

/** The logits at one token are about the next. */
function digitsOf(tokens: Segment, before: Reading, { logits }: Reading): number[][] {
  const width = DIGIT_TOKENS.length;
  return tokens.flatMap((token, at) => {
    if (!DIGIT_TOKENS.includes(token)) return [];
    const row = [...(at === 0 ? before.logits.slice(-width) : logits.slice((at - 1) * width, at * width))];
    const peak = Math.max(...row);
    const total = peak + Math.log(row.reduce((sum, logit) => sum + Math.exp(logit - peak), 0));
    return [row.map((logit) => logit - total)];
  });
}

function pooled({ states: [middle, last] }: Reading, tokens: number): Float32Array {
  if (!middle || !last) throw new TypeError('The model was not converted for the reader.');
  const width = middle.length / tokens;
  return Float32Array.from(
    [middle, last, middle.subarray(-width)].flatMap((rows) => meanDirection(rows, width)),
  );
}

/** A few tokens have huge states, so each is scaled to the same length first. */
function meanDirection(rows: Float32Array, width: number): number[] {
  const mean = new Array<number>(width).fill(0);
  for (let start = 0; start < rows.length; start += width) {
    const row = rows.subarray(start, start + width);
    const length = Math.sqrt(row.reduce((sum, value) => sum + value * value, 0) / width) || 1;
    row.forEach((value, at) => (mean[at] = (mean[at] ?? 0) + (value / length) * (width / rows.length)));
  }
  return mean;
}
