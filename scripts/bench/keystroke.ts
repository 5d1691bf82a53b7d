import type { Engine } from '../../server/src/index';
import type { Benchmark, Figure } from './benchmark';
import { complete, warmEngine } from './built-engine';
import { madeUpTrace } from './made-up-traces';

const TYPED = ' This agrees with the count.';

export const keystroke: Benchmark = {
  name: 'keystroke',
  async run({ scale }) {
    const engine = await warmEngine();
    const scaled = (count: number): number => Math.max(2, Math.round(count * scale));
    return [
      ...(await typeInto(engine, 10, 1)),
      ...(await typeInto(engine, scaled(600), 1)),
      ...(await typeInto(engine, 10, scaled(1000))),
    ];
  },
};

/** Types a sentence into the middle step of a document's first trace, waiting for the result of each key. */
async function typeInto(engine: Engine, steps: number, traces: number): Promise<Figure[]> {
  const text = Array.from({ length: traces }, (_, seed) => traceText(seed, steps)).join('\n');
  const cursor = text.indexOf(`\n\nStep ${Math.floor(steps / 2) + 1}:`);
  const document = engine.openDocument('typing.trace');
  complete(await document.check(text));
  const times: number[] = [];
  for (let keys = 1; keys <= TYPED.length; keys++) {
    const start = performance.now();
    const report = complete(
      await document.check(text.slice(0, cursor) + TYPED.slice(0, keys) + text.slice(cursor)),
    );
    times.push(performance.now() - start);
    if (report.traces[0]?.steps.length !== steps)
      throw new Error(`The trace was not read as ${steps} steps.`);
  }
  times.sort((a, b) => a - b);
  const label = traces === 1 ? `${steps} steps` : `One of ${traces} traces of ${steps} steps`;
  return [
    { label: `${label}, median`, value: times[times.length >> 1] ?? NaN, unit: 'ms' },
    { label: `${label}, slowest`, value: times.at(-1) ?? NaN, unit: 'ms' },
  ];
}

function traceText(seed: number, length: number): string {
  const { problem, steps, reference } = madeUpTrace(seed, length);
  const numbered = steps.map((step, index) => `Step ${index + 1}: ${step}`);
  return `${[`Problem: ${problem}`, ...numbered, `Reference: ${reference}`].join('\n\n')}\n`;
}
