import type { Gate } from '../core/gates/gate';
import type { Memo } from '../core/text/memo';
import type { Policy } from '../core/verdict/policy';
import type { Scorer } from '../core/verdict/scorer';
import type { FieldMap } from '../formats/field-map';
import type { SourceRecord } from '../formats/record';
import type { Aggregate, Failure } from '../protocol/report';
import type { Settings } from '../workspace/workspace';
import type { Judge } from './judge';

export interface CheckOptions {
  /** Takes the place of the engine's scorer. */
  readonly scorer?: Scorer;
  /** Its critiques join the evidence, where the cache holds them. It is asked nothing. */
  readonly critiquesBy?: Judge;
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

/** The options of one call for one source, with the defaults and the workspace's settings filled in. */
export interface Job extends Omit<CheckOptions, 'rawScores' | 'showDismissed'>, Settings {
  readonly name: string;
  readonly scorer: Scorer;
  readonly aggregate: Aggregate;
  /** The folder that the analysis is confined to. */
  readonly within?: string;
  /** For a text that changes. */
  readonly memo?: Memo;
}

/** A file or a text with its workspace resolved. */
export interface Source {
  readonly job: Job;
  /** In characters, roughly. */
  readonly length: number;
  /** Of the workspace's files. */
  readonly failures: readonly Failure[];
  /** Reads them anew at each call. */
  readonly records: () => AsyncGenerator<SourceRecord>;
}
