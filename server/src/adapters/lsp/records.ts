import PQueue from 'p-queue';
import type { TextDocuments } from 'vscode-languageserver';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import type { RecordSource } from '../../protocol/records';
import { saveFieldMap } from '../../workspace/config';
import type { DataFile, TextFile } from '../../features/records/data-file';
import type { DataFiles } from '../../features/records/data-files';
import { fieldChoices } from '../../features/records/fields';
import { findTrace, placeAt } from '../../features/records/find';
import { readRecordDocument, saveRecordDocument } from '../../features/records/record-document';
import type { Answer } from './requests';
import { fileOf } from './uris';

/** The requests behind record documents and the field picker. */
export function answerRecordRequests(
  answer: Answer,
  documents: TextDocuments<TextDocument>,
  files: DataFiles,
  onFieldsSaved: () => void,
): void {
  const inEditor = (uri: string): Promise<TextFile> => {
    const document = documents.get(uri);
    if (!document) throw new Error('Save the file first.');
    return files.ofText(fileOf(uri), document.getText());
  };
  const open = ({ uri, isUnsaved }: RecordSource): Promise<DataFile> => {
    if (isUnsaved) return inEditor(uri);
    if (!uri.startsWith('file:')) throw new Error('The text that held this record has been closed.');
    return files.onDisk(fileOf(uri));
  };

  answer('steplint/findRecord', async ({ source, query }) => {
    const file = await open(source);
    if ('at' in query) return findTrace(file, placeAt(await inEditor(source.uri), query.at), 1);
    if ('place' in query) return findTrace(file, query.place, 1);
    if ('from' in query) return findTrace(file, { record: query.from, trace: 0 }, 1);
    const { record, trace } = query.beside;
    return findTrace(file, { record, trace: trace + query.direction }, query.direction);
  });
  answer('steplint/countRecords', async ({ source }) => (await open(source)).count());
  answer('steplint/readRecord', async ({ source, place }) => readRecordDocument(await open(source), place));

  // Each save moves the records after it, so the next must wait.
  const saves = new PQueue({ concurrency: 1 });
  answer('steplint/saveRecord', ({ source, place, revision, text }) =>
    saves.add(async () => saveRecordDocument(await open(source), place, revision, text)),
  );

  answer('steplint/fieldChoices', async ({ source }) => fieldChoices(await open(source)));
  answer('steplint/saveFields', async ({ uri, fields, folderUri }) => {
    const config = await saveFieldMap(
      fileOf(uri),
      fields,
      folderUri === null ? undefined : fileOf(folderUri),
    );
    onFieldsSaved();
    return config;
  });
}
