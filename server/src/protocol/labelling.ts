import type { CallEstimate } from './critique';
import type { Place, VersionedPlace } from './judging';
import type { LabelChange, LabelFormat, LabelOrder, SavedLabel, StepLabel } from './labels';
import type { FoundRecord, TraceAnchor } from './records';
import type { Position, Failure, Range } from './report';
import type { CalibrationResult, Evaluation } from './trust';

/** The steps of one version of a document, each with the label that counts. */
export interface LabelMarks {
  readonly version: number;
  readonly steps: readonly { readonly range: Range; readonly saved: SavedLabel | null }[];
  /** How many steps a person has yet to label. */
  readonly open: number;
}

export interface LabelQuery extends Place {
  readonly order: LabelOrder;
  /** Where the steps start that the user has skipped in this document. */
  readonly skipped: readonly Position[];
  /** The traces of its data file that are not to be offered again. */
  readonly passed: readonly TraceAnchor[];
}

/** A step of the same document, or another trace of its data file as that is on disk. */
export type ToLabel = { readonly range: Range } | { readonly record: FoundRecord };

export interface LabelExport {
  /** JSON lines. */
  readonly text: string;
  readonly leftOut: number;
  readonly problems: readonly Failure[];
}

/** A request that changes labels answers with the changes that would take it back. */
export interface LabelRequests {
  /** Null for a document whose steps cannot be labelled. */
  'steplint/labelMarks': { params: { uri: string }; result: LabelMarks | null };
  'steplint/label': { params: VersionedPlace & { label: StepLabel | null }; result: readonly LabelChange[] };
  'steplint/labelFromCritiques': { params: VersionedPlace; result: readonly LabelChange[] };
  'steplint/saveLabels': { params: { uri: string; changes: readonly LabelChange[] }; result: null };
  'steplint/nextToLabel': { params: LabelQuery; result: ToLabel | null };
  'steplint/hideScores': { params: { isHidden: boolean }; result: null };
  'steplint/exportLabels': { params: { uris: readonly string[]; format: LabelFormat }; result: LabelExport };
  'steplint/estimateEvaluation': { params: { uris: readonly string[] }; result: CallEstimate };
  'steplint/evaluate': { params: { uris: readonly string[]; ofJudge: boolean }; result: Evaluation };
  'steplint/calibrate': { params: { uris: readonly string[] }; result: CalibrationResult };
  'steplint/removeCalibration': { params: { uris: readonly string[] }; result: null };
}
