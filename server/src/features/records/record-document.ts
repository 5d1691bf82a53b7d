import { createHash } from 'node:crypto';
import { renderRecord } from '../../formats/editing/render-record';
import { writeBack } from '../../formats/editing/write-back';
import { readRecord } from '../../formats/read';
import type { SourceRecord } from '../../formats/record';
import type { RecordContent, RecordPlace, SavedRecord } from '../../protocol/records';
import { applyEdits, type TextEdit } from '../../core/text/span';
import { oldGradeRemoval, withGradedAnswer } from '../../core/verdict/old-grade';
import type { DataFile } from './data-file';

const CHANGED =
  'The record has changed in its file since you opened it, so nothing was saved. Copy your edits, then revert this document.';

/** One trace of a file as a document. Throws, with the cause, if there is none at that place. */
export async function readRecordDocument(file: DataFile, place: RecordPlace): Promise<RecordContent> {
  const record = await file.record(place.record);
  const content = record && contentOf(record, place, file);
  if (content?.readOnly) return content;
  if (content) {
    const readOnly = await file.readOnly();
    return { ...content, readOnly, mayPass: readOnly !== null };
  }
  const cause = record && readRecord(record, file).failures[0]?.message;
  throw new Error(cause ?? `The file no longer has a trace in record ${place.record + 1}.`);
}

/** Writes back the strings that `text` changes. Throws, and changes nothing, if the record is not at `revision`. */
export async function saveRecordDocument(
  file: DataFile,
  place: RecordPlace,
  revision: string | null,
  text: string,
): Promise<SavedRecord> {
  const record = await file.record(place.record);
  const content = record && contentOf(record, place, file);
  if (!record || content?.revision !== revision) throw new Error(CHANGED);
  const readOnly = content.readOnly ?? (await file.readOnly());
  if (readOnly !== null) throw new Error(readOnly);
  const result = writeBack(record, place.trace, text, { map: file.map });
  if ('refusal' in result) throw new Error(result.refusal);
  const edited = (edits: readonly TextEdit[]): SourceRecord => ({
    ...record,
    text: applyEdits(record.text, edits),
  });
  const [before, after] = [record, edited(result.edits)].map(
    (each) => readRecord(each, file).traces[place.trace],
  );
  const edits = [...result.edits, ...(before && after ? oldGradeRemoval(before, after) : [])];
  return {
    edits: edits.length > 0 ? await file.edit(record, edits) : [],
    revision: (contentOf(edited(edits), place, file) ?? content).revision,
  };
}

function contentOf(record: SourceRecord, place: RecordPlace, file: DataFile): RecordContent | undefined {
  const trace = readRecord(record, file).traces[place.trace];
  if (!trace) return undefined;
  const { text, readOnly } = renderRecord(withGradedAnswer(trace));
  // The document counts too, since another field map gives the same record another one.
  const revision = createHash('sha256').update(record.text).update(text).digest('base64url');
  return { text, revision, readOnly: record.readOnly ?? readOnly };
}
