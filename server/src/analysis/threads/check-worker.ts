// The entry of a worker thread, which checks batches of a large source.
import { constants, getPriority, setPriority } from 'node:os';
import { parentPort, workerData } from 'node:worker_threads';
import { builtinModelFolder } from '../../models/onnx/installation';
import { builtinScorer } from '../../models/scorers/builtin';
import { runTask } from '../tasks';
import { CHECK_BATCH, connect, RUN_MODEL, type WorkerData } from './worker-messages';

if (parentPort) {
  // Only Linux keeps a priority for each thread. Elsewhere this would slow the hovers that it is meant to help.
  if ((workerData as WorkerData).inBackground && process.platform === 'linux')
    setPriority(Math.max(getPriority(), constants.priority.PRIORITY_BELOW_NORMAL));
  const parent = connect(parentPort);
  const scorer = builtinScorer(
    { run: (modelFile, inputs) => parent.sendRequest(RUN_MODEL, { modelFile, inputs }) },
    builtinModelFolder,
  );
  parent.onRequest(CHECK_BATCH, ({ task, records, settings }) =>
    runTask(task, records, { ...settings, scorer }),
  );
  parent.listen();
}
