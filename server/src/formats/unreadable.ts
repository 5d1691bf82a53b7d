import type { FieldCandidates } from './field-map';

/** Ends the reading of one record. It never leaves `formats`: callers get it as a failure. */
export class Unreadable extends Error {
  /** In the record's text. */
  readonly offset: number;
  readonly candidates: FieldCandidates | undefined;

  constructor(message: string, details: { offset?: number; candidates?: FieldCandidates } = {}) {
    super(message);
    this.offset = details.offset ?? 0;
    this.candidates = details.candidates;
  }
}
