import { memoryFigure, type Benchmark } from './benchmark';
import { watchCheck } from './watch-process';

export const throughput: Benchmark = {
  name: 'throughput',
  async run({ processBench }) {
    if (processBench === undefined) {
      console.log('  Skipped: it needs --processbench FILE.');
      return [];
    }
    const { seconds, lines, peakBytes } = await watchCheck(processBench);
    const label = `${lines} ProcessBench traces`;
    return [
      { label, value: lines / seconds, unit: 'a second', target: { atLeast: 100 } },
      memoryFigure(label, peakBytes),
    ];
  },
};
