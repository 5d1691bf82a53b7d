import { entrySchema, LabelBook, type Entry } from './label-book';
import { LABELS_SUFFIX, type LabelChange } from '../../protocol/labels';
import { readSidecar, updateSidecar } from '../files/sidecar';

const FORMAT = { kind: 'labels', version: 1, entry: entrySchema };

/** The sidecar that holds the labels of a file's traces. */
export function labelFileOf(file: string): string {
  return file + LABELS_SUFFIX;
}

/** The labels of the traces in `file`. Throws, with the cause, if their sidecar cannot be read. */
export async function readLabels(file: string): Promise<LabelBook> {
  return new LabelBook(await readSidecar(labelFileOf(file), FORMAT));
}

/** Saves all of the changes or, with an error that names the cause, none. Other processes may save at the same time. */
export async function saveLabels(file: string, changes: readonly LabelChange[]): Promise<void> {
  const change = (entries: Entry[]): Entry[] => {
    const book = new LabelBook(entries);
    book.apply(changes);
    return book.entries();
  };
  await updateSidecar(labelFileOf(file), FORMAT, change, { quotes: [file] });
}
