import { assess, type Assessment } from '../../src/assess/assess';
import { gatherEvidence, type Evidence } from '../../src/checks/evidence';
import type { Scorer } from '../../src/scorers/scorer';
import type { Reasoning } from '../../src/trace/trace';
import { reasoningOf, type Solution } from '../data-files';

export type Judge = (solution: Solution) => Promise<Assessment>;

/** The path that `steplint check` takes: checks, then the scorer, then the assessment. */
export function judgeWith(
  scorer: Scorer,
  examine: (reasoning: Reasoning) => Evidence = gatherEvidence,
): Judge {
  return async (solution) => {
    const reasoning = reasoningOf(solution);
    const evidence = examine(reasoning);
    const [scores] = await scorer.score([{ reasoning, evidence }]);
    if (!scores) throw new Error(`${scorer.id} gave no scores.`);
    return assess(reasoning, evidence, scores);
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
