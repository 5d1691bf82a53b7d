import { batchLineOf } from '../formats/apis/batch';
import { fileRecords } from '../formats/files/file-records';

/** Whether a file is the input of a Batch API job, which is read along with its results and never alone. */
export async function holdsBatchRequests(file: string): Promise<boolean> {
  for await (const first of fileRecords(file)) return batchLineOf(first)?.kind === 'request';
  return false;
}
