import type { Benchmark, Figure } from './benchmark';
import { complete, warmEngine } from './built-engine';

export const hostile: Benchmark = {
  name: 'hostile',
  isOnRequest: true,
  async run({ dist, scale }) {
    const engine = await warmEngine(dist);
    const figures: Figure[] = [];
    for (const [label, claim] of Object.entries(hostileClaims(scale))) {
      const record = JSON.stringify({
        problem: 'Work it out.',
        steps: [`We find that ${claim}.`],
        reference: '1',
      });
      const start = performance.now();
      const [trace] = complete(await engine.checkText(record)).traces;
      figures.push({ label, value: performance.now() - start, unit: 'ms' });
      if (trace?.steps.length !== 1) throw new Error(`"${label}" was not read as one step.`);
    }
    engine.dispose();
    return figures;
  },
};

function hostileClaims(scale: number): Record<string, string> {
  const times = (text: string, count: number): string => text.repeat(Math.ceil(count * scale));
  return {
    'A tower of powers': '$9^{9^{9}} = 1$',
    'A huge factorial': '$1000000000! = 1$',
    'A sum of a trillion terms': '$\\sum_{k=1}^{10^{12}} k^k = 1$',
    '10,000 nested brackets': `${times('(', 10_000)}1${times(')', 10_000)} = 1`,
    '10,000 nested fractions': `$${times('\\frac{1}{', 10_000)}1${times('}', 10_000)} = 1$`,
    '10,000 unclosed boxes': times('\\boxed{', 10_000),
    'A megabyte of digits': `${times('7', 1_000_000)} * 3 = 1`,
    'A megabyte of one sum': `${times('1 + ', 250_000)}1 = 1`,
    'A megabyte of dollar signs': times('$ ', 500_000),
    'A megabyte of spaces': `1${times(' ', 1_000_000)}is odd`,
  };
}
