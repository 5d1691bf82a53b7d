// The entry of the model process. A run blocks its thread and cannot be stopped safely, so it gets a process.
import { serve } from './jobs';
import type { Tensors } from './model-runner';
import { openSession, type Session } from './session';

/** The checks need the other cores, and an idle thread pool spins on them. */
const ONE_THREAD = { intraOpNumThreads: 1, interOpNumThreads: 1 };

/** V8 would wait for 64 MB of dead tensors. This heap is so small that a collection takes a few milliseconds. */
const BYTES_BETWEEN_COLLECTIONS = 4 * 2 ** 20;

let bytesSeen = 0;
const sessions = new Map<string, Promise<Session>>();

async function run({ modelFile, inputs }: { modelFile: string; inputs: Tensors }): Promise<Tensors> {
  for (const { data } of Object.values(inputs)) bytesSeen += data.byteLength;
  if (bytesSeen > BYTES_BETWEEN_COLLECTIONS) {
    bytesSeen = 0;
    globalThis.gc?.();
  }
  const loading = sessions.get(modelFile) ?? openSession(modelFile, ONE_THREAD);
  sessions.set(modelFile, loading);
  const session = await loading.catch((error: unknown) => {
    sessions.delete(modelFile);
    throw error;
  });
  return session(inputs);
}

export type ModelJobs = { run: typeof run };

serve({ run });
