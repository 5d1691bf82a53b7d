import { plainPassage } from '../../core/text/passage';
import { applyEdits, type TextEdit } from '../../core/text/span';
import { blocksOf, gradeText, markedDocument } from '../documents/marked-document';
import { readRecord } from '../read';
import type { ReadOptions, SourcedTrace, SourceRecord } from '../record';
import { blockChanges, textEdits, type BlockChange } from './block-changes';
import { shownBlocks, type ShownBlock } from './render-record';
import { Refusal, SourceEdits } from './source-edits';
import { stepEditor } from './step-edits';

/** The edits are in order and count from the start of the record's text. */
export type WriteBack = { readonly edits: readonly TextEdit[] } | { readonly refusal: string };

/** The edits to a record that make one of its traces say what its edited document says. */
export function writeBack(
  record: SourceRecord,
  traceIndex: number,
  editedText: string,
  options: ReadOptions = {},
): WriteBack {
  const { traces } = readRecord(record, options);
  const trace = traces[traceIndex];
  if (!trace) return { refusal: 'The record has changed in its file since this document was opened.' };
  try {
    const edits = editsFor(trace, record.text, editedText.replace(/^\uFEFF/, ''));
    const after = readRecord({ ...record, text: applyEdits(record.text, edits) }, options);
    if (after.traces.length === traces.length) return { edits };
    const cause = after.failures[0]?.message ?? '';
    return { refusal: `The record would no longer read as it does. ${cause}`.trim() };
  } catch (error) {
    if (error instanceof Refusal) return { refusal: error.message };
    throw error;
  }
}

function editsFor(trace: SourcedTrace, recordText: string, editedText: string): TextEdit[] {
  if (!markedDocument.recognises(editedText))
    throw new Refusal('The document must start with its [Trace] line.');
  const grade = gradeText(trace.metadata);
  const edited = blocksOf(plainPassage(editedText)).flatMap(({ marker, text: { text } }): ShownBlock | [] => {
    // A record without an id goes by its position, which may have changed since the document was opened.
    if (marker === 'Trace' && !trace.hasOwnId && /^[\d#]+$/.test(text)) return { marker, text: trace.id };
    if (marker !== 'Grade') return { marker, text };
    // An open document shows the grade as it was before an earlier save changed the answer, or ended the grade.
    return grade === null ? [] : { marker, text: text.split(',')[0] === trace.metadata.grade ? grade : text };
  });
  const changes = blockChanges(shownBlocks(trace), edited);
  const edits = new SourceEdits(recordText);
  const steps = stepEditor(trace, recordText, edits);
  let isStepKept = false;
  for (const [index, change] of changes.entries()) {
    const { marker } = change.block;
    if (change.kind === 'kept') {
      const { text, source, step } = change.block;
      isStepKept ||= step !== undefined;
      if (text === change.text) continue;
      if (!source) throw new Refusal(`The [${marker}] line only reports a fact, and cannot be changed.`);
      for (const edit of textEdits(text, change.text)) edits.edit(source, edit);
    } else if (marker !== 'Step' && marker !== 'Thinking') {
      throw new Refusal(`Only steps can be added or removed, and a [${marker}] part was ${change.kind}.`);
    } else if (change.kind === 'removed') {
      steps.remove(change.block.step ?? 0, isStepKept);
    } else {
      steps.insert(change.block.text, ...placeOfAdded(changes, index));
    }
  }
  return edits.finish();
}

/** A new step joins one of its kind that it touches. Any other may be in another message, before a call or a turn. */
function placeOfAdded(changes: readonly BlockChange[], index: number): ['before' | 'after', number] {
  const marker = changes[index]?.block.marker ?? 'Step';
  const before = changes.slice(0, index).findLast(({ kind }) => kind === 'kept')?.block;
  const after = changes.slice(index).find(({ kind }) => kind === 'kept')?.block;
  if (before?.marker === marker && before.step !== undefined) return ['after', before.step];
  if (after?.marker === marker && after.step !== undefined) return ['before', after.step];
  throw new Refusal(`The record has no [${marker}] part beside which to add one.`);
}
