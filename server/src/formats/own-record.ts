import type { Value } from './tree/value';

/** The first field of each record that `try` writes. */
export const OWN_MARK = { made_by: 'steplint try' } as const;

/** The field map of the run that it was made from may reach it by a glob, and would misread it. */
export function isOwnRecord(record: Value): boolean {
  return record.at('made_by').text === OWN_MARK.made_by;
}
