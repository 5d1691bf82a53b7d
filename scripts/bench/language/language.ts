import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { loadTokenizer } from '../../../server/src/models/onnx/convert/tokenizer';
import { installationFolder } from '../../../server/src/models/onnx/installation';
import { convertInSubprocess } from '../../../server/src/models/onnx/language/client';
import { MEGABYTE, type Benchmark, type Figure } from '../benchmark';
import type { Contest, OurResult, Result } from './contest';
import { preparePeers } from './peers';

const TEXTS = ['self-correction.cot', 'clean.trace.md', 'mole-ratio.trace', 'errors-that-cancel.trace'];

/** SmolLM2-360M on two threads, beside PyTorch fp32 and llama.cpp Q8_0. */
export const language: Benchmark = {
  name: 'language',
  isOnRequest: true,
  usesSource: true,
  async run({ folder, scale }) {
    const { python, ...places } = preparePeers();
    await convertInSubprocess(places.published, folder);
    const text = TEXTS.map((name) => readFileSync(path.join(installationFolder, 'examples', name), 'utf8'));
    const contest: Contest = {
      ...places,
      threads: 2,
      rounds: Math.ceil(3 * scale),
      prompt: (await loadTokenizer(folder)).encode(text.join('\n')).slice(0, Math.max(11, 512 * scale)),
      newTokens: Math.ceil(32 * scale),
      converted: folder,
      reference: path.join(folder, 'reference'),
    };
    const file = path.join(folder, 'contest.json');
    writeFileSync(file, JSON.stringify(contest));
    const resultOf = (script: string, command: string, ...options: string[]): unknown => {
      const args = [...options, path.join(__dirname, script), file];
      return JSON.parse(execFileSync(command, args, { encoding: 'utf8', stdio: 'pipe' }));
    };
    const pytorch = resultOf('run_pytorch.py', python) as Result;
    const llama = resultOf('run-llama.ts', process.execPath, '--require', 'tsx/cjs') as Result;
    const ours = resultOf('run-ours.ts', process.execPath, '--require', 'tsx/cjs') as OurResult;
    const runtimes = Object.entries({ steplint: ours, 'PyTorch fp32': pytorch, 'llama.cpp Q8_0': llama });
    const rates = runtimes.flatMap(([name, { prefillSeconds, decodeSeconds, peakBytes }]) => [
      {
        label: `${name}, prefill of ${contest.prompt.length}`,
        value: contest.prompt.length / prefillSeconds,
        unit: 'tokens/s',
      },
      { label: `${name}, decoding after it`, value: contest.newTokens / decodeSeconds, unit: 'tokens/s' },
      { label: `${name}, peak memory`, value: peakBytes / MEGABYTE, unit: 'MB' },
    ]);
    return [...rates, ...comparisons(ours, pytorch, llama)];
  },
};

function comparisons(ours: OurResult, pytorch: Result, llama: Result): Figure[] {
  const ratio = (label: string, value: number): Figure => ({ label, value, unit: 'times' });
  const millinats = (values: number[]): number => (1000 * values.reduce((a, b) => a + b)) / values.length;
  return [
    { label: 'Next-token KL from fp32, mean', value: millinats(ours.divergences), unit: 'millinats' },
    {
      label: 'The same without the first token',
      value: millinats(ours.divergences.slice(1)),
      unit: 'millinats',
    },
    ratio("Peak memory over PyTorch's", ours.peakBytes / pytorch.peakBytes),
    ratio('Speed after an edit to the last of ten steps', ours.tenStepsSeconds / ours.rescoreSeconds),
    ratio("Prefill speed over PyTorch's", pytorch.prefillSeconds / ours.prefillSeconds),
    ratio("Prefill speed over llama.cpp's", llama.prefillSeconds / ours.prefillSeconds),
    ratio("Decoding speed over llama.cpp's", llama.decodeSeconds / ours.decodeSeconds),
  ];
}
