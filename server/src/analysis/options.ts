import type { FieldMap } from '../formats/field-map';
import type { ReadOptions, SourceRecord } from '../formats/record';
import type { Aggregate } from '../protocol/report';
import type { Gate } from '../core/gates/gate';
import type { Method } from './examine';
import type { Policy } from '../core/verdict/policy';

export interface CheckOptions {
  /** How the steps' scores become the trace's. The default is `calibrated`. */
  readonly aggregate?: Aggregate;
  /** Names a home-made format's fields. For a file, it replaces what `steplint.jsonc` says. */
  readonly map?: FieldMap;
  /** Pass or fail conditions. For a file, they replace those of `steplint.jsonc`. */
  readonly gates?: readonly Gate[];
  /** Levels by rule. For a file, they go before those of `steplint.jsonc`. */
  readonly rules?: Policy['rules'];
  /** Reports the findings that `steplint.dismissed` lists like any other. */
  readonly showDismissed?: boolean;
  /** Read text as a trace even if it shows no sign of reasoning. */
  readonly force?: boolean;
  /** Leaves out the calibration that `steplint calibrate` saved. */
  readonly rawScores?: boolean;
  /** What the report calls the source. Its extension hints at the format of a text. */
  readonly name?: string;
  /** Leaves out the records for which it gives true, such as those that were checked before. */
  readonly skip?: (record: SourceRecord) => boolean;
  /** Checks even a small source in worker threads, so that the caller's thread stays free. */
  readonly inBackground?: boolean;
  /** For a file: gets the share of it that has been read, which runs a little ahead of the results. */
  readonly onRead?: (share: number) => void;
  readonly signal?: AbortSignal;
}

/** The options of one call, with the defaults filled in. */
export interface Job
  extends
    Method,
    ReadOptions,
    Policy,
    Pick<CheckOptions, 'gates' | 'rawScores' | 'showDismissed' | 'skip' | 'inBackground'> {
  readonly name: string;
}
