import type { Passage } from '../../../core/text/passage';
import type { Tool } from '../../../core/trace/trace';
import type { Part } from '../../draft';
import type { Value } from '../../tree/value';

/** What one span or observation says that the agent did. */
export type Operation = ModelCall | ToolRun | Retrieval;

export interface ModelCall {
  readonly kind: 'model';
  /** With all the history that it repeats. */
  readonly input: readonly Part[];
  readonly output: readonly Part[];
  readonly tools?: readonly Tool[];
  readonly model?: string;
  readonly usage: Value;
  readonly finishReason?: string;
  /** It sums up an agent's calls, and counts only where those were not recorded. */
  readonly isSummary?: boolean;
}

export interface ToolRun {
  readonly kind: 'tool';
  /** The span's name may hold more than the tool's. */
  readonly name: string;
  readonly callId?: string;
  readonly arguments: Value;
  readonly result: Value;
  /** It is a tool's run only if the model asked for a tool of its name. */
  readonly isGuess?: boolean;
}

export interface Retrieval {
  readonly kind: 'retrieval';
  readonly documents: readonly Passage[];
}

/** What any span or observation says of itself. */
export interface Timing {
  readonly source: Value;
  /** In one unit for a whole file. Nanoseconds are too large for a number. */
  readonly start: bigint;
  readonly end: bigint;
  /** What it says of its failure; undefined unless it failed. */
  readonly failure?: Value;
  readonly lacksParent: boolean;
}

export type Timed<O extends Operation = Operation> = O & Timing;

/** A count since the epoch, or a date. */
export function timeOf({ text = '', number }: Value): bigint | undefined {
  if (/^\d+$/.test(text)) return BigInt(text);
  if (number !== undefined) return BigInt(Math.round(number < LATEST_SECOND ? number * 1e9 : number));
  const milliseconds = Date.parse(text);
  if (Number.isNaN(milliseconds)) return undefined;
  const finer = /\.\d{3}(\d{1,6})/.exec(text)?.[1] ?? '';
  return BigInt(milliseconds) * 1_000_000n + BigInt(finer.padEnd(6, '0'));
}

const LATEST_SECOND = 1e11;
