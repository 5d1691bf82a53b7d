import PQueue from 'p-queue';
import type { RecordSource } from '../../protocol/records';
import { saveFieldMap } from '../../workspace/config';
import { findAnchored, distinguish } from '../../features/records/anchors';
import type { DataFile, TextFile } from '../../features/records/data-file';
import { fieldChoices } from '../../features/records/fields';
import { described, findTrace, placeAt } from '../../features/records/find';
import { readRecordDocument, saveRecordDocument } from '../../features/records/record-document';
import type { Answer, Services } from './requests';
import { fileOf } from './uris';

/** The requests behind record documents and the field picker. */
export function answerRecordRequests(
  answer: Answer,
  answerInBackground: Answer,
  { dataFiles: files, sessions, engine }: Services,
): void {
  const inEditor = (uri: string): Promise<TextFile> => {
    const document = sessions.documents.get(uri);
    if (!document) throw new Error('Save the file first.');
    return files.ofText(fileOf(uri), document.getText());
  };
  const open = ({ uri, isUnsaved }: RecordSource): Promise<DataFile> => {
    if (isUnsaved) return inEditor(uri);
    if (!uri.startsWith('file:')) throw new Error('The text that held this record has been closed.');
    return files.onDisk(fileOf(uri));
  };

  answer('steplint/findRecord', async ({ source, query }, signal) => {
    const file = await open(source);
    if ('anchor' in query)
      return findAnchored(file, query.anchor, signal).then((found) => found && described(found));
    if ('at' in query) return findTrace(file, placeAt(await inEditor(source.uri), query.at), 1);
    if ('from' in query) return findTrace(file, query.from, 1);
    const { record, trace } = query.beside;
    return findTrace(file, { record, trace: trace + query.direction }, query.direction);
  });
  answer('steplint/countRecords', async ({ source }) => (await open(source)).count());
  answer('steplint/readRecord', async ({ source, anchor }) => readRecordDocument(await open(source), anchor));
  answerInBackground('steplint/distinguish', async ({ source, anchor }, signal) =>
    distinguish(await open(source), anchor, signal, () => engine.analysis.scheduler.giveWay()),
  );

  // Each save moves the records after it, so the next must wait.
  const saves = new PQueue({ concurrency: 1 });
  answer('steplint/saveRecord', ({ source, anchor, revision, text }) =>
    saves.add(async () => saveRecordDocument(await open(source), anchor, revision, text)),
  );

  answer('steplint/fieldChoices', async ({ source }) => fieldChoices(await open(source)));
  answer('steplint/saveFields', async ({ uri, fields, folderUri }) => {
    const folder = folderUri === null ? undefined : fileOf(folderUri);
    const config = await saveFieldMap(fileOf(uri), fields, folder);
    sessions.recheckAll();
    return config;
  });
}
