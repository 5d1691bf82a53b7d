import { setTimeout } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { LocalModels } from '../../server/src/models/catalog/local-models';
import { connect, RICH_CLIENT, type Client } from '../../test/lsp/connection';
import { changeOf, editStorm, STORM_TEXT } from '../../test/support/edit-storm';
import { MEGABYTE, type Benchmark, type Figure } from './benchmark';
import { madeUpTrace, writeRecords } from './made-up-traces';
import { familyMemory } from './watch-process';

type File = Awaited<ReturnType<Client['open']>>;

const TYPED = ' This agrees with the count that was made before, so go on.';
const HOVERS = 300;
const HOVER_INTERVAL_MS = 50;

/** The built language server, over its protocol. */
export const editor: Benchmark = {
  name: 'editor',
  async run({ scale, folder }) {
    const scaled = (count: number): number => Math.max(2, Math.round(count * scale));
    return [
      ...(await typing(scaled)),
      ...(await storm(scaled(10_000))),
      await hoverDuringRun(folder, 100 * scale),
    ];
  },
};

/** It needs the reader, which is a download. */
export const slowScorer: Benchmark = {
  name: 'slow-scorer',
  isOnRequest: true,
  async run() {
    await new LocalModels().add('reader');
    const client = await connect(RICH_CLIENT);
    client.rpc.onRequest('steplint/scorer', () => ({ model: 'reader', endpoint: null, stepSeparator: null }));
    const file = await client.open(Array.from({ length: 30 }, (_, seed) => traceText(10, seed)).join('\n'));
    await client.nextResult(file);
    const value = await hoverTime(file);
    const isScoring = client.overviews.length > 5 && !(await client.nextResult(file)).isComplete;
    await client.stop();
    if (!isScoring) throw new Error('The reader was not at work until the last hover.');
    return [
      { label: 'Hover while the reader scores, 95th percentile', value, unit: 'ms', target: { atMost: 20 } },
    ];
  },
};

async function typing(scaled: (count: number) => number): Promise<Figure[]> {
  const start = performance.now();
  const client = await connect(RICH_CLIENT);
  await client.nextResult(await client.open(traceText(10)));
  const first = performance.now() - start;
  const short = await typeInto(client, 10);
  const memory = (await familyMemory(client.pid)) / MEGABYTE;
  const [usual, long] = [await typeInto(client, scaled(60)), await typeInto(client, scaled(600))];
  await client.stop();
  return [
    { label: 'From no server to the first result', value: first, unit: 'ms', target: { atMost: 1000 } },
    { label: 'Server and model, memory', value: memory, unit: 'MB', target: { atMost: 250 } },
    { label: 'Keystroke, 10 steps, 95th percentile', value: short, unit: 'ms', target: { atMost: 50 } },
    { label: 'Keystroke, 60 steps, 95th percentile', value: usual, unit: 'ms' },
    { label: 'Keystroke, 600 steps, 95th percentile', value: long, unit: 'ms', target: { atMost: 250 } },
  ];
}

/** Types a sentence into the middle step, and waits for the diagnostics and scores of each key. */
async function typeInto(client: Client, steps: number): Promise<number> {
  const text = traceText(steps);
  const cursor = text.indexOf(`\n\nStep ${Math.floor(steps / 2) + 1}:`);
  const file = await client.open(text);
  await client.nextResult(file);
  const times: number[] = [];
  for (const [keys, key] of Array.from(TYPED).entries()) {
    const position = file.document.positionAt(cursor + keys);
    const start = performance.now();
    await file.edit({ range: { start: position, end: position }, text: key });
    const { traces } = await client.nextResult(file);
    times.push(performance.now() - start);
    if (traces[0]?.gutter.filter(({ kind }) => kind !== 'unscored').length !== steps)
      throw new Error(`The trace was not scored as ${steps} steps.`);
  }
  await file.close();
  return percentile95(times);
}

async function storm(edits: number): Promise<Figure[]> {
  const client = await connect(RICH_CLIENT);
  const file = await client.open(STORM_TEXT);
  const figures: Figure[] = [];
  for (const [index, edit] of editStorm(edits, 1).entries()) {
    await file.edit(changeOf(file.document, edit));
    if (index % 5 === 0) await client.nextResult(file);
    if ((index + 1) % Math.ceil(edits / 4) !== 0) continue;
    const value = (await familyMemory(client.pid)) / MEGABYTE;
    figures.push({ label: `Memory after ${index + 1} edits`, value, unit: 'MB', target: { atMost: 250 } });
  }
  await client.stop();
  return figures;
}

async function hoverDuringRun(folder: string, megabytes: number): Promise<Figure> {
  const { file: run, count } = await writeRecords(folder, megabytes);
  const client = await connect(RICH_CLIENT);
  const file = await client.open(traceText(10));
  await client.nextResult(file);
  const params = { view: 1, run: pathToFileURL(run).href, afresh: true, scores: true };
  let isScoring = true as boolean;
  const exploring = client.rpc.sendRequest('steplint/explore', params).finally(() => (isScoring = false));
  const value = await hoverTime(file);
  if (!isScoring) throw new Error('The run was scored before the last hover. Use a larger --scale.');
  await client.rpc.sendRequest('steplint/closeRun', { view: 1 });
  await exploring.catch(() => null);
  await client.stop();
  return {
    label: `Hover while ${count} traces are scored, 95th percentile`,
    value,
    unit: 'ms',
    target: { atMost: 20 },
  };
}

async function hoverTime(file: File): Promise<number> {
  const times: number[] = [];
  while (times.length < HOVERS) {
    await setTimeout(HOVER_INTERVAL_MS);
    const position = file.at('\n\nStep 3:');
    const start = performance.now();
    if ((await file.ask('hover', { position })) === null) throw new Error('The hover was empty.');
    times.push(performance.now() - start);
  }
  return percentile95(times);
}

function percentile95(times: readonly number[]): number {
  return times.toSorted((a, b) => a - b)[Math.ceil(0.95 * times.length) - 1] ?? NaN;
}

function traceText(length: number, seed = 0): string {
  const { problem, steps, reference } = madeUpTrace(seed, length);
  const numbered = steps.map((step, index) => `Step ${index + 1}: ${step}`);
  return `${[`Problem: ${problem}`, ...numbered, `Reference: ${reference}`].join('\n\n')}\n`;
}
