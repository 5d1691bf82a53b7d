import { fieldCandidates } from '../../formats/field-candidates';
import type { FieldChoice } from '../../protocol/records';
import type { DataFile } from './data-file';

const RECORDS_TRIED = 20;

/** The fields that could fill each role, from the file's first record that has any. */
export async function fieldChoices(file: DataFile): Promise<FieldChoice[]> {
  for (let index = 0; index < RECORDS_TRIED; index++) {
    const record = await file.record(index);
    const candidates = record ? fieldCandidates(record) : [];
    if (candidates.length > 0) return candidates;
  }
  throw new Error('No record with fields could be read from this file.');
}
