// A process that labels its share of the steps of one trace, one save at a time, once its parent says so.
import { once } from 'node:events';
import { saveLabels } from '../../server/src/workspace/labels/label-file';

async function main([file = '', first, stride, count]: string[]): Promise<void> {
  const steps = Array.from({ length: Number(count) }, (_, step) => ({ text: `Line ${step}` }));
  const trace = { id: 'shared', problem: 'Count.', steps };
  process.send?.('ready');
  await once(process, 'message');
  for (let step = Number(first); step < steps.length; step += Number(stride)) {
    await saveLabels(file, [{ trace, step, label: 'correct', by: 'person' }]);
  }
  process.disconnect();
}

void main(process.argv.slice(2));
