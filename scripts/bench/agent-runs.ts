import { stat, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import type { FoundRecord, RecordContent } from '../../server/src/protocol/records';
import { MEGABYTE, memoryFigure, type Benchmark, type Figure, type Setup } from './benchmark';
import { LanguageServer } from './language-server';
import { spanLines, transcriptLines } from './made-up-agent-runs';
import { succeeded, watchCheck } from './watch-process';

export const transcript: Benchmark = {
  name: 'transcript',
  usesSource: true,
  async run(setup) {
    const [file, calls] = [path.join(setup.folder, 'session.jsonl'), Math.ceil(2000 * setup.scale)];
    await writeFile(file, transcriptLines(calls, 48 * MEGABYTE * setup.scale));
    const label = `${((await stat(file)).size / MEGABYTE).toFixed(0)} MB, ${calls} calls`;
    const checked = succeeded(await watchCheck(setup, file), 1);
    return [
      { label: `${label}, checked`, value: checked.secondsToFirstLine, unit: 's' },
      { label: `${label}, CPU time`, value: checked.cpuSeconds, unit: 's' },
      memoryFigure(label, checked.peakBytes),
      ...(await inRecordTab(setup, file)),
    ];
  },
};

export const spans: Benchmark = {
  name: 'spans',
  usesSource: true,
  async run(setup) {
    const cpuSeconds = async (runs: number, calls: number): Promise<number> => {
      const file = path.join(setup.folder, 'spans.jsonl');
      await writeFile(file, spanLines(runs, calls));
      return succeeded(await watchCheck(setup, file), runs).cpuSeconds;
    };
    const size = Math.ceil(50 * setup.scale);
    const [startUp, figures]: [number, Figure[]] = [await cpuSeconds(1, 1), []];
    const shapes = {
      'in runs of 20': (times: number) => cpuSeconds(times * size, 10),
      'in one run': (times: number) => cpuSeconds(1, 10 * times * size),
    };
    for (const [shape, timeOf] of Object.entries(shapes)) {
      const [small, large] = [await timeOf(1), await timeOf(10)];
      figures.push(
        { label: `${200 * size} spans ${shape}, CPU time`, value: large, unit: 's' },
        { label: `Against a tenth of them ${shape}`, value: large / small, unit: 'times' },
        {
          label: `The same ${shape}, without start-up`,
          value: (large - startUp) / (small - startUp),
          unit: 'times',
        },
      );
    }
    return figures;
  },
};

/** The editor keeps a file of this size from extensions, so the run is opened from the disk as a document. */
async function inRecordTab(setup: Setup, file: string): Promise<Figure[]> {
  const server = await LanguageServer.start(setup);
  const cpuBefore = await server.program.cpuSeconds();
  const start = performance.now();
  const elapsed = (label: string): Figure => ({
    label,
    value: (performance.now() - start) / 1000,
    unit: 's',
  });
  const source = { uri: pathToFileURL(file).href, isUnsaved: false };
  const query = { from: { record: 0, trace: 0 } };
  const { anchor } = await server.rpc.sendRequest<FoundRecord>('steplint/findRecord', { source, query });
  const { text } = await server.rpc.sendRequest<RecordContent>('steplint/readRecord', { source, anchor });
  const opened = elapsed('In the editor, its document');
  const { traces } = await server.overviewOf(await server.open(text), 'any');
  const marked = elapsed('In the editor, its first marks');
  const cpuSeconds = (await server.program.cpuSeconds()) - cpuBefore;
  await server.stop();
  if (!traces[0]?.gutter.length) throw new Error('The transcript got no marks.');
  return [opened, marked, { label: 'In the editor, CPU time', value: cpuSeconds, unit: 's' }];
}
