import { assess, type Assessment } from '../../src/core/verdict/assess';
import { gatherEvidence, type Evidence } from '../../src/core/checks/evidence';
import type { Scorer } from '../../src/core/verdict/scorer';
import type { Reasoning } from '../../src/core/trace/trace';
import { reasoningOf, type Solution } from '../data-files';

export type Judge = (solution: Solution) => Promise<Assessment>;

/** The path that `steplint check` takes: checks, then the scorer, then the assessment. */
export function judgeWith(
  scorer: Scorer,
  examine: (reasoning: Reasoning) => Evidence = gatherEvidence,
): Judge {
  // Several tables judge the same files.
  const known = new Map<string, Assessment>();
  return async (solution) => {
    const key = JSON.stringify([solution.problem, solution.steps]);
    const earlier = known.get(key);
    if (earlier) return earlier;
    const reasoning = reasoningOf(solution);
    const evidence = examine(reasoning);
    const [scores] = await scorer.score([{ reasoning, evidence }]);
    if (!scores) throw new Error(`${scorer.id} gave no scores.`);
    const assessment = assess(reasoning, evidence, scores);
    known.set(key, assessment);
    return assessment;
  };
}

export async function judgeAll<Row extends Solution>(
  judge: Judge,
  rows: readonly Row[],
): Promise<Judged<Row>[]> {
  const judged: Judged<Row>[] = [];
  for (const row of rows) judged.push({ row, assessment: await judge(row) });
  return judged;
}

export interface Judged<Row> {
  readonly row: Row;
  readonly assessment: Assessment;
}
