import type { Passage } from '../core/text/passage';
import type { Span } from '../core/text/span';
import type { Draft } from './draft';
import type { ReadOptions, SourceRecord } from './record';
import type { MaybeValue, Value } from './tree/value';

export interface JsonFormat {
  /** Null if the record is not of this format. */
  readonly read: (record: Value, source: SourceRecord) => Draft[] | null;
  /** Given the start of a file of this format, the keys that lead to its list of records. */
  readonly listPath?: (start: MaybeValue) => readonly string[] | undefined;
  /** For a format that writes one trace in several records. */
  readonly repeats?: {
    readonly appliesTo: (firstRecord: MaybeValue) => boolean;
    readonly identity: (text: string) => string | undefined;
  };
}

export interface TextFormat {
  /** True only for text that is surely of this format. */
  readonly recognises: (text: string) => boolean;
  /** The parts of a file that can each be read alone. */
  readonly sections: (text: string) => Span[];
  readonly read: (section: Passage, options: ReadOptions) => Draft[];
}
