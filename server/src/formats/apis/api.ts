import { NOTES, type Part } from '../draft';
import { numberOf, passageOf, type MaybeValue, type Value } from '../tree/value';

/** How one vendor writes a response, whole and streamed. Each reader gives null for another vendor's value. */
export interface Api {
  readonly outputs: (response: Value) => Output[] | null;
  readonly deltas: (chunk: Value) => Delta[] | null;
  /** For a vendor whose chunks look like whole responses: only a chunk that more must follow starts a stream. */
  readonly continues?: (chunk: Value) => boolean;
}

/** One sample of the model. */
export interface Output {
  readonly id: string | undefined;
  readonly model: string | undefined;
  readonly parts: readonly Part[];
  readonly cutOff: boolean;
}

/** What one chunk adds to one sample. */
export interface Delta {
  /** Names the response, where chunks do. */
  readonly id?: string | undefined;
  readonly model?: string | undefined;
  readonly choice?: number | undefined;
  /** It begins a response, even if the one before never ended. */
  readonly opens?: boolean;
  /** Text is joined only within one block. */
  readonly block?: string | undefined;
  readonly parts: readonly Part[];
  /** The finish reason, on the chunk that ends the sample. */
  readonly finish?: MaybeValue;
  /** All the sample's parts, where the last chunk repeats them. */
  readonly whole?: readonly Part[] | undefined;
}

/** A piece of streamed text. White space counts, since a token may be nothing else. */
export function fragment(kind: 'thinking' | 'reply' | 'call', value: MaybeValue): Part[] {
  const text = passageOf(value);
  if (!text?.text) return [];
  return [kind === 'call' ? { kind: 'context', role: 'assistant', text } : { kind, text }];
}

/** Adds a note where the response is billed for reasoning that it does not show. */
export function notingWithheld(parts: readonly Part[], reasoningTokens: MaybeValue): readonly Part[] {
  const shown = parts.some(
    (part) => part.kind === 'thinking' || part.kind === 'note' || part.text.text.includes('</think>'),
  );
  return shown || !numberOf(reasoningTokens) ? parts : [...parts, { kind: 'note', note: NOTES.withheld }];
}
