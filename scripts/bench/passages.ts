import type { Benchmark, Figure } from './benchmark';
import { complete, warmEngine } from './built-engine';

const SIZES = [
  { words: 2000, warmUps: 30, rounds: 41 },
  { words: 20_000, warmUps: 1, rounds: 9 },
  { words: 200_000, warmUps: 1, rounds: 3 },
];
const SENTENCES = 10;
const SENTENCES_IN_A_PASSAGE = 10;
const WORDS_IN_A_SENTENCE = 16;
const SYLLABLES = 'bal cor den fim gar hul jot kem lor min nap pol ras sud tev wim'.split(' ');

/** One answer of ten sentences, from reading its record to its report. */
export const passages: Benchmark = {
  name: 'passages',
  usesSource: true,
  async run({ dist, scale }) {
    const engine = await warmEngine(dist);
    const figures: Figure[] = [];
    let seed = 0;
    for (const { words, warmUps, rounds } of SIZES) {
      const [cpu, elapsed]: [number[], number[]] = [[], []];
      for (let round = -warmUps; round < rounds; round++) {
        // No text repeats, so no cache helps.
        const record = answerFrom(Math.ceil(words * scale), ++seed);
        const [usage, start] = [process.cpuUsage(), performance.now()];
        const [trace] = complete(await engine.checkText(record, { name: 'answers.jsonl' })).traces;
        const { user, system } = process.cpuUsage(usage);
        if (
          trace?.steps.filter(({ support, score }) => support?.source && score !== null).length !== SENTENCES
        )
          throw new Error('The answer was not scored against its passages.');
        if (round < 0) continue;
        cpu.push((user + system) / 1000);
        elapsed.push(performance.now() - start);
      }
      const label = `A context of ${Math.ceil(words * scale)} words`;
      figures.push(
        { label: `${label}, CPU time`, value: median(cpu), unit: 'ms' },
        { label: `${label}, elapsed`, value: median(elapsed), unit: 'ms' },
      );
    }
    engine.dispose();
    return figures;
  },
};

function median(times: readonly number[]): number {
  return times.toSorted((a, b) => a - b)[times.length >> 1] ?? NaN;
}

function answerFrom(words: number, seed: number): string {
  let state = seed;
  const below = (limit: number): number => (state = (state * 48_271) % 2_147_483_647) % limit;
  const word = (): string =>
    Array.from({ length: 2 + below(2) }, () => SYLLABLES[below(SYLLABLES.length)]).join('');
  const name = (): string => word().replace(/^./, (first) => first.toUpperCase());
  const sentence = (): string =>
    `The ${word()} of ${name()} opened in ${1800 + below(220)}, and its ${word()} ${word()} rose by ${below(900)} to the ${word()}.`;
  const sentences = Array.from({ length: Math.max(SENTENCES, words / WORDS_IN_A_SENTENCE) }, sentence);
  const contexts = Array.from({ length: Math.ceil(sentences.length / SENTENCES_IN_A_PASSAGE) }, (_, index) =>
    sentences.slice(index * SENTENCES_IN_A_PASSAGE, (index + 1) * SENTENCES_IN_A_PASSAGE).join(' '),
  );
  // Every other sentence has a figure that the passages lack.
  const reply = Array.from({ length: SENTENCES }, (_, index) =>
    sentences[below(sentences.length)]?.replace(/by \d+/, (kept) => (index % 2 === 0 ? kept : `${kept}.37`)),
  );
  return JSON.stringify({
    problem: 'What opened, and when?',
    contexts,
    response: reply.join(' '),
    reference: name(),
  });
}
