import type { Report } from '../../protocol/report';
import type { TraceTarget } from '../../analysis/target';

/** What is known about one version of a document. Every feature is a pure function of it. */
export interface Snapshot {
  readonly uri: string;
  readonly version: number;
  /** In a data file the steps of a record share a line, so marks and lenses go by record. */
  readonly layout: 'steps' | 'records';
  /** False while more traces or scores are still to come. */
  readonly isComplete: boolean;
  readonly report: Report;
  /** The text, and how it was read. */
  readonly source: TraceTarget;
}
