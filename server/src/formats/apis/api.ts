import { usageIn } from '../chat/usage';
import { partsOf, type Draft, type Part } from '../draft';
import type { Value } from '../tree/value';

/** How one vendor writes a response, whole and streamed. Each reader gives null for another vendor's value. */
export interface Api {
  readonly response: (response: Value) => Output[] | null;
  readonly chunk: (chunk: Value) => Output[] | null;
  /** For a vendor whose chunks look like whole responses: only a chunk that more must follow starts a stream. */
  readonly continues?: (chunk: Value) => boolean;
}

/** One sample of the model, or what one chunk adds to it. */
export interface Output extends Pick<Draft, 'id' | 'model' | 'parts' | 'cutOff'> {
  /** The finish reason, where the sample ends. */
  readonly finish?: Value;
  /** What the whole response is billed for. */
  readonly usage?: Value;
  readonly choice?: number;
  /** The chunk begins a response, even if the one before never ended. */
  readonly opens?: boolean;
  /** Streamed text is joined only within one block. */
  readonly block?: string;
  /** The chunk repeats all the sample's parts. */
  readonly isWhole?: boolean;
}

export function namesOf(response: Value): Pick<Output, 'id' | 'model' | 'usage'> {
  return { id: response.at('id').text, model: response.at('model').text, usage: usageIn(response) };
}

/** A piece of streamed text. White space counts, since a token may be nothing else. */
export function fragment(kind: 'thinking' | 'reply', value: Value): Part[] {
  return partsOf(kind, value.text ? value.passage : []);
}

/** The pieces of a streamed tool call. One with no name continues the arguments of the last. */
export function callFragments(name: Value, input: Value, id: string | null = null): Part[] {
  const [named, given] = [name.passage, input.passage];
  const pieces: Part[] = [];
  if (named?.text) pieces.push({ kind: 'tool-call', text: named, name: named.text, arguments: null, id });
  if (given?.text) pieces.push({ kind: 'tool-call', text: given, name: '', arguments: given, id });
  return pieces;
}
