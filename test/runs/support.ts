import { Engine } from '../../server/src/adapters/library/index';
import { fakeScorer } from '../service/fake-scorer';
import { useScratch } from '../support/scratch';

const SCORE_MARK = /\[(0\.\d+)\]/;

/** A sample that gives this answer, and to whose first step the scorer gives this score. */
export function sampleOf(id: string | undefined, answer: string | null, score = 0.9, more: object = {}) {
  const closing =
    answer === null ? 'This is hard. I am stuck. I give up.' : `The answer is \\boxed{${answer}}.`;
  return { id, problem: 'What is the share?', steps: [`I think it over [${score}].`, closing], ...more };
}

/** Call inside `describe`. */
export function useRuns() {
  const scratch = useScratch();
  const engine = new Engine({ model: fakeScorer((text) => Number(SCORE_MARK.exec(text)?.[1] ?? 1)) });
  after(() => engine.dispose());
  return {
    scratch,
    engine,
    write: (name: string, records: readonly object[]) =>
      scratch.write(name, records.map((record) => `${JSON.stringify(record)}\n`).join('')),
    configure: (gates: readonly object[]) =>
      scratch.write('steplint.jsonc', JSON.stringify({ version: 1, gates })),
  };
}
