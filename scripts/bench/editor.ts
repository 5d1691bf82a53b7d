import { setTimeout } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { CancellationTokenSource } from 'vscode-jsonrpc/node';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import { changeOf, editStorm, STORM_TEXT } from '../../test/support/edit-storm';
import { MEGABYTE, memoryFigure, type Benchmark, type Figure } from './benchmark';
import { LanguageServer } from './language-server';
import { madeUpTrace, writeRecords } from './made-up-traces';
import { succeeded, watchCli } from './watch-process';

const TYPED = ' This agrees with the count that was made before, so go on.';
const EDITS = 10_000;
const MEMORY_SAMPLES = 40;
const HOVERS = 300;
const HOVER_INTERVAL_MS = 50;

export const keys: Benchmark = {
  name: 'keys',
  async run(setup) {
    const start = performance.now();
    const server = await LanguageServer.start(setup);
    await server.overviewOf(await server.open(traceText(10)), 'complete');
    const figures: Figure[] = [
      { label: 'From no server to the first result', value: performance.now() - start, unit: 'ms' },
      ...(await typeInto(server, 10)),
      { label: 'Memory after that', value: (await server.program.memoryBytes()) / MEGABYTE, unit: 'MB' },
      ...(await typeInto(server, Math.max(11, Math.round(600 * setup.scale)))),
    ];
    await server.stop();
    return figures;
  },
};

export const edits: Benchmark = {
  name: 'edits',
  async run(setup) {
    const count = Math.ceil(EDITS * setup.scale);
    const server = await LanguageServer.start(setup);
    const document = await server.open(STORM_TEXT);
    const samples: number[] = [];
    for (const [index, edit] of editStorm(count, 1).entries()) {
      await server.edit(document, changeOf(document, edit));
      if (index % 5 === 0) await server.overviewOf(document, 'any');
      if ((index + 1) % Math.ceil(count / MEMORY_SAMPLES) === 0)
        samples.push(await server.program.memoryBytes());
    }
    await server.stop();
    return [memoryFigure(`${count} edits`, Math.max(...samples))];
  },
};

export const hoverDuringRun: Benchmark = {
  name: 'hover',
  isOnRequest: true,
  usesSource: true,
  async run(setup) {
    const { file: run, count } = await writeRecords(setup.folder, 100 * setup.scale);
    const server = await LanguageServer.start(setup);
    const document = await server.open(traceText(10));
    await server.overviewOf(document, 'complete');
    const params = { run: pathToFileURL(run).href, scores: true };
    let isScoring = true as boolean;
    const cancellation = new CancellationTokenSource();
    const exploring = server.rpc
      .sendRequest('steplint/explore', params, cancellation.token)
      .finally(() => (isScoring = false));
    const value = await hoverTime(server, document);
    if (!isScoring) throw new Error('The run was scored before the last hover. Use a larger --scale.');
    cancellation.cancel();
    await exploring.catch(() => null);
    await server.stop();
    return [{ label: `Hover while ${count} traces are scored, 95th percentile`, value, unit: 'ms' }];
  },
};

/** It needs the reader, which is a download. */
export const slowScorer: Benchmark = {
  name: 'slow-scorer',
  isOnRequest: true,
  async run(setup) {
    succeeded(await watchCli(setup, ['model', 'add', 'reader', '--format', 'json']));
    const server = await LanguageServer.start(setup);
    server.rpc.onRequest('steplint/scorer', () => ({ model: 'reader', endpoint: null, stepSeparator: null }));
    const document = await server.open(
      Array.from({ length: 30 }, (_, seed) => traceText(10, seed)).join('\n'),
    );
    const before = await server.overviewOf(document, 'any');
    const value = await hoverTime(server, document);
    const after = await server.overviewOf(document, 'any');
    await server.stop();
    if (after === before || after.isComplete)
      throw new Error('The reader was not at work until the last hover.');
    return [{ label: 'Hover while the reader scores, 95th percentile', value, unit: 'ms' }];
  },
};

/** Types a sentence into the middle step, and waits for the diagnostics and scores of each key. */
async function typeInto(server: LanguageServer, steps: number): Promise<Figure[]> {
  const text = traceText(steps);
  const cursor = text.indexOf(`\n\nStep ${Math.floor(steps / 2) + 1}:`);
  const document = await server.open(text);
  await server.overviewOf(document, 'complete');
  const cpuBefore = await server.program.cpuSeconds();
  const times: number[] = [];
  for (const [typed, key] of Array.from(TYPED).entries()) {
    const position = document.positionAt(cursor + typed);
    const start = performance.now();
    await server.edit(document, { range: { start: position, end: position }, text: key });
    const { traces } = await server.overviewOf(document, 'complete');
    times.push(performance.now() - start);
    if (traces[0]?.gutter.filter(({ kind }) => kind !== 'unscored').length !== steps)
      throw new Error(`The trace was not scored as ${steps} steps.`);
  }
  const cpuSeconds = (await server.program.cpuSeconds()) - cpuBefore;
  await server.close(document);
  const label = `A key in ${steps} steps`;
  return [
    { label: `${label}, median`, value: percentile(times, 50), unit: 'ms' },
    { label: `${label}, 95th percentile`, value: percentile(times, 95), unit: 'ms' },
    { label: `${label}, mean CPU time`, value: (1000 * cpuSeconds) / times.length, unit: 'ms' },
  ];
}

async function hoverTime({ rpc }: LanguageServer, document: TextDocument): Promise<number> {
  const position = document.positionAt(document.getText().indexOf('\n\nStep 3:'));
  const params = { textDocument: { uri: document.uri }, position };
  const times: number[] = [];
  while (times.length < HOVERS) {
    await setTimeout(HOVER_INTERVAL_MS);
    const start = performance.now();
    if ((await rpc.sendRequest('textDocument/hover', params)) === null)
      throw new Error('The hover was empty.');
    times.push(performance.now() - start);
  }
  return percentile(times, 95);
}

function percentile(times: readonly number[], rank: number): number {
  return times.toSorted((a, b) => a - b)[Math.ceil((rank / 100) * times.length) - 1] ?? NaN;
}

function traceText(length: number, seed = 0): string {
  const { problem, steps, reference } = madeUpTrace(seed, length);
  const numbered = steps.map((step, index) => `Step ${index + 1}: ${step}`);
  return `${[`Problem: ${problem}`, ...numbered, `Reference: ${reference}`].join('\n\n')}\n`;
}
