import type { TextTokenizer } from '../../onnx/convert/tokenizer';
import type { Activations, Segment } from '../../onnx/activations';
import { windowsOver } from '../../onnx/language/windows';

/** The frozen language model, converted with `READER_CONVERSION`. */
export interface LanguageModel {
  readonly tokenizer: TextTokenizer;
  read(
    segments: readonly Segment[],
    options: { signal?: AbortSignal; onSegment: (reading: Activations, index: number) => void },
  ): Promise<unknown>;
}

/** Gives an impression of each step, in their order. */
export type ReadSteps = (
  problem: string,
  steps: readonly string[],
  onImpression: (impression: Impression) => void,
  signal?: AbortSignal,
) => Promise<void>;

/** What the language model made of one step. */
export interface Impression {
  /** For each digit that the step writes, the log-probabilities of 0 to 9 at its place. */
  readonly digits: readonly (readonly number[])[];
  /** Its hidden states: the mean of a middle layer, and that of the last. */
  readonly state: Float32Array;
  /** What the model could not see. */
  readonly note: string | null;
}

/** SmolLM2 spells every number digit by digit, with these tokens. */
const DIGIT_TOKENS = [32, 33, 34, 35, 36, 37, 38, 39, 40, 41];

export const READER_CONVERSION = { tappedLayers: [21], tappedTokens: DIGIT_TOKENS };

/** Attention slows with length, and so small a model makes little of distant text. */
const WINDOW_TOKENS = 2048;
const MAX_PASSAGE_TOKENS = 768;
/** No token is longer, so this bounds the tokenizer's work on a pasted blob. */
const MAX_PASSAGE_CHARACTERS = 16 * MAX_PASSAGE_TOKENS;

const READ_IN_PART = `The reader reads only the first ${MAX_PASSAGE_TOKENS} tokens of a step.`;

/** Reads the steps as a reply to the problem. An impression depends only on the text up to its step. */
export function readerOver(model: LanguageModel): ReadSteps {
  const { tokenizer } = model;
  const encode = (text: string): number[] =>
    tokenizer.encode(text.slice(0, MAX_PASSAGE_CHARACTERS)).slice(0, MAX_PASSAGE_TOKENS);
  const marked = (text: string): number[] => tokenizer.encode(...tokenizer.withMarkers(text));
  return async (problem, texts, onImpression, signal) => {
    const opening = [
      ...marked('<|im_start|>user\n'),
      ...encode(plain(problem)),
      ...marked('<|im_end|>\n<|im_start|>assistant\n'),
    ];
    const steps = texts.map((text) => encode(`${plain(text)}\n\n`));
    for (const { segments, notes } of windowsOver({ opening, steps }, WINDOW_TOKENS)) {
      let before: Activations | null = null;
      const onSegment = (reading: Activations, index: number): void => {
        const [tokens = [], note] = [segments[index], notes[index - (segments.length - notes.length)]];
        if (before && note !== undefined) {
          onImpression({
            digits: digitsOf(tokens, before, reading),
            state: pooled(reading, tokens.length),
            note: tokens.length === MAX_PASSAGE_TOKENS ? READ_IN_PART : note,
          });
        }
        before = reading;
      };
      await model.read(segments, { signal, onSegment });
    }
  };
}

function plain(text: string): string {
  return text.trim().replaceAll('\r\n', '\n').normalize();
}

/** The logits at one token are about the next. */
function digitsOf(tokens: Segment, before: Activations, { logits }: Activations): number[][] {
  const width = DIGIT_TOKENS.length;
  return tokens.flatMap((token, at) => {
    if (!DIGIT_TOKENS.includes(token)) return [];
    const row = [...(at === 0 ? before.logits.slice(-width) : logits.slice((at - 1) * width, at * width))];
    const peak = Math.max(...row);
    const total = peak + Math.log(row.reduce((sum, logit) => sum + Math.exp(logit - peak), 0));
    return [row.map((logit) => logit - total)];
  });
}

function pooled({ states: [middle, last] }: Activations, tokens: number): Float32Array {
  if (!middle || !last) throw new TypeError('The model was not converted for the reader.');
  const width = middle.length / tokens;
  return Float32Array.from([middle, last].flatMap((rows) => meanDirection(rows, width)));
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
