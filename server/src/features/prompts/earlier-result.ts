import { fileChunks, packagingOf } from '../../formats/files/file-bytes';
import { OWN_MARK } from '../../formats/own-record';

/** Whether `try` wrote every line of a file. */
export async function isEarlierResult(file: string): Promise<boolean> {
  const mark = JSON.stringify(OWN_MARK).slice(0, -1);
  let opening = '';
  for await (const chunk of fileChunks(file, await packagingOf(file))) {
    const lines = (opening + chunk.toString()).split('\n');
    opening = lines.pop()?.slice(0, mark.length) ?? '';
    if (!lines.every((line) => line.startsWith(mark))) return false;
  }
  return opening === '';
}
