import * as vscode from 'vscode';
import type { Place } from '../../../server/src/protocol/judging';
import type { RunPlace } from '../../../server/src/protocol/prompting';
import { GONE, type RecordQuery } from '../../../server/src/protocol/records';
import { CHECKED_DOCUMENTS, findOpenDocument, nameOf, placeFrom } from '../documents';
import type { Services } from '../pages/page';
import { chooseRun, runFrom } from '../runs/choose-runs';
import type { Subject } from './drafts';

export type Given = RunPlace | Place | vscode.Uri | undefined;

const QUESTION = 'The run whose prompt to work on';

/** The run that a command is about, and the trace in view if there is one. Undefined if the user backs out. */
export async function subjectOf(given: Given, services: Services): Promise<Subject | undefined> {
  if (given && 'run' in given) {
    const { run, link } = given;
    return { run, trace: link && (await traceIn(vscode.Uri.file(link.file), { anchor: link }, services)) };
  }
  const place = placeFrom(given);
  const document = place && findOpenDocument(place.uri);
  const isOfEditor = !(given instanceof vscode.Uri) || given.toString() === place?.uri;
  if (place && document && isOfEditor && vscode.languages.match(CHECKED_DOCUMENTS, document) > 0) {
    const address = services.records.addressOf(document.uri);
    const file = address ? vscode.Uri.parse(address.source.uri) : document.uri;
    if (file.scheme !== 'file' || document.isDirty) throw unsaved(document.uri);
    requireSaved(file.toString());
    const trace = address
      ? await traceIn(file, { anchor: address.anchor }, services)
      : // The cursor may be on a record that cannot be read, and the rest of the run can still be tried.
        await traceIn(file, { at: place.position }, services).catch(() => undefined);
    return { run: file.toString(), trace };
  }
  // Any other text that is open is no run.
  const run = await (document && isOfEditor ? chooseRun(QUESTION) : runFrom(given, QUESTION));
  return run && { run: run.toString() };
}

export function requireSaved(run: string): void {
  const document = findOpenDocument(run);
  if (document?.isDirty) throw unsaved(document.uri);
}

async function traceIn(
  file: vscode.Uri,
  query: RecordQuery,
  { server }: Services,
): Promise<Subject['trace']> {
  const source = { uri: file.toString(), isUnsaved: false };
  const found = await server.request('steplint/findRecord', { source, query });
  if (!found) throw new Error(GONE);
  const { digest, place } = found.anchor;
  return digest === undefined
    ? undefined
    : { name: found.hasOwnId ? found.id : `trace ${place.record + 1}`, digest };
}

function unsaved(uri: vscode.Uri): Error {
  return new Error(`Save ${nameOf(uri)} first: a prompt is tried on what is on disk.`);
}
