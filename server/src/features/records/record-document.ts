import { renderRecord } from '../../formats/editing/render-record';
import { writeBack } from '../../formats/editing/write-back';
import type { SourcedTrace } from '../../formats/record';
import { GONE, type RecordContent, type SavedRecord, type TraceAnchor } from '../../protocol/records';
import { onceEach } from '../../core/once-each';
import { digestOf } from '../../core/trace/identity';
import { applyEdits, type TextEdit } from '../../core/text/span';
import { oldGradeRemoval, withGradedAnswer } from '../../core/verdict/old-grade';
import { anchorOf, findAnchored, type TraceInRecord } from './anchors';
import type { DataFile } from './data-file';

const CHANGED =
  'The record has changed in its file since you opened it, so nothing was saved. Copy your edits, then revert this document.';

/** One trace of a file as a document. Null if it is gone. */
export async function readRecordDocument(file: DataFile, anchor: TraceAnchor): Promise<RecordContent | null> {
  const found = await findAnchored(file, anchor);
  const content = found && contentOf(found);
  if (content?.readOnly !== null) return content;
  const readOnly = await file.readOnly();
  return { ...content, readOnly, mayPass: readOnly !== null };
}

/** Writes back the strings that `text` changes. Throws, and changes nothing, if the record is not at `revision`. */
export async function saveRecordDocument(
  file: DataFile,
  anchor: TraceAnchor,
  revision: string | null,
  text: string,
): Promise<SavedRecord> {
  const found = await findAnchored(file, anchor);
  if (!found) throw new Error(`${GONE} Nothing was saved. Copy your edits before you close this document.`);
  const { record, trace } = found;
  const content = contentOf(found);
  if (content.revision !== revision) throw new Error(CHANGED);
  const readOnly = content.readOnly ?? (await file.readOnly());
  if (readOnly !== null) throw new Error(readOnly);
  const result = writeBack(record, trace.place.trace, text, { map: file.map });
  if ('refusal' in result) throw new Error(result.refusal);
  const edited = (edits: readonly TextEdit[]): TraceInRecord => {
    const changed = { ...record, text: applyEdits(record.text, edits) };
    return { record: changed, trace: file.read(changed).traces[trace.place.trace] ?? trace };
  };
  const edits = [...result.edits, ...oldGradeRemoval(trace, edited(result.edits).trace)];
  const saved = contentOf(edited(edits));
  return {
    edits: edits.length > 0 ? await file.edit(record, edits) : [],
    anchor: saved.anchor,
    revision: saved.revision,
  };
}

/** The editor asks for a document's size before it asks for its text. */
const documentOf = onceEach((trace: SourcedTrace) => {
  const { text, readOnly } = renderRecord(withGradedAnswer(trace));
  // Its first line may only tell the record's position.
  const said = trace.hasOwnId ? text : text.slice(text.indexOf('\n'));
  return { text, readOnly, digest: digestOf(said).toString('base64') };
});

function contentOf(found: TraceInRecord): RecordContent {
  const [anchor, { text, readOnly, digest }] = [anchorOf(found), documentOf(found.trace)];
  // The document counts too, since another field map gives the same record another one.
  const revision = `${anchor.recordDigest ?? ''} ${digest}`;
  return { anchor, text, revision, readOnly: found.record.readOnly ?? readOnly };
}
