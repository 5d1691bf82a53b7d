// The entry of a worker thread, which checks batches of a large source.
import { parentPort, workerData } from 'node:worker_threads';
import { checkBatch } from './check-batch';
import { scorerNamed } from './scorer-choice';
import { CHECK_BATCH, connect, RUN_MODEL } from './worker-messages';

if (parentPort) {
  const parent = connect(parentPort);
  const scorer = scorerNamed(workerData as string, {
    run: (modelFile, inputs) => parent.sendRequest(RUN_MODEL, { modelFile, inputs }),
  });
  parent.onRequest(CHECK_BATCH, ({ records, settings }) => checkBatch(records, { ...settings, scorer }));
  parent.listen();
}
