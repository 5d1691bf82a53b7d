import { stat } from 'node:fs/promises';
import path from 'node:path';
import { traceFilesIn } from './find-files';

interface NamedFile {
  readonly path: string;
  /** Its path within the run's folder; empty if the run is one file. */
  readonly name: string;
}

/** The files of a run, which is a file or a folder. A path that is neither is a file that says why when it is read. */
export async function runFiles(run: string): Promise<{ files: NamedFile[]; passedOver: string[] }> {
  const isFolder = (await stat(run).catch(() => null))?.isDirectory();
  const { chosen, passedOver } = isFolder ? await traceFilesIn(run) : { chosen: [run], passedOver: [] };
  const nameOf = (file: string): string => path.relative(run, file).split(path.sep).join('/');
  return {
    files: chosen.map((file) => ({ path: file, name: nameOf(file) })),
    passedOver: passedOver.map(nameOf),
  };
}
