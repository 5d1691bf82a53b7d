// The entry of a worker thread, which checks batches of a large source.
import { parentPort } from 'node:worker_threads';
import { builtinModelFolder } from '../runtime/installation';
import { builtinScorer } from '../scorers/builtin';
import { checkBatch } from './check-batch';
import { CHECK_BATCH, connect, RUN_MODEL } from './worker-messages';

if (parentPort) {
  const parent = connect(parentPort);
  const scorer = builtinScorer(
    { run: (modelFile, inputs) => parent.sendRequest(RUN_MODEL, { modelFile, inputs }) },
    builtinModelFolder,
  );
  parent.onRequest(CHECK_BATCH, ({ records, settings }) => checkBatch(records, { ...settings, scorer }));
  parent.listen();
}
