// The entry of a worker thread, which checks batches of a large source.
import { constants, getPriority, setPriority } from 'node:os';
import { parentPort, workerData } from 'node:worker_threads';
import { builtinModelFolder } from '../../models/onnx/installation';
import { builtinScorer } from '../../models/scorers/builtin';
import { runTask } from '../tasks';
import { connect, type ParentFunctions, type WorkerFunctions } from './worker-messages';

if (parentPort) {
  // Only Linux keeps a priority for each thread. Elsewhere this would slow the hovers that it is meant to help.
  if (workerData === 'background' && process.platform === 'linux')
    setPriority(Math.max(getPriority(), constants.priority.PRIORITY_BELOW_NORMAL));
  const scorer = builtinScorer({ run: (file, inputs) => parent.runModel(file, inputs) }, builtinModelFolder);
  const parent = connect<ParentFunctions, WorkerFunctions>(parentPort, {
    run: (task, records, settings) => runTask(task, records, { ...settings, scorer }),
  });
}
