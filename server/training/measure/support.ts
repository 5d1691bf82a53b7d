import path from 'node:path';
import { gatherEvidence } from '../../src/core/checks/evidence';
import { UNSUPPORTED_CLAIM } from '../../src/core/checks/rules/unsupported-claim';
import { areaUnderCurve } from '../../src/core/statistics/statistics';
import { groupBy } from '../../src/core/text/group-by';
import { assess } from '../../src/core/verdict/assess';
import type { Scorer } from '../../src/core/verdict/scorer';
import { readAnswers, type Answer } from '../support/answers';

interface Measured extends Pick<Answer, 'task' | 'isStrong'> {
  readonly faults: readonly string[];
  readonly isSound: boolean;
  readonly score: number;
  readonly length: number;
  readonly isTicked: boolean;
  readonly isWarned: boolean;
}

/** The sentences of answers from documents, beside the length of the sentence alone. */
export async function supportTable({
  folder,
  scorer,
}: {
  readonly folder: string;
  readonly scorer: Scorer;
}): Promise<string[][]> {
  const sentences: Measured[] = [];
  for (const { reasoning, faults, task, isStrong } of readAnswers(
    path.join(folder, '../grounding/dev.jsonl.gz'),
  )) {
    const evidence = gatherEvidence(reasoning);
    const [scores = { unscored: 'No scores.' }] = await scorer.score([{ reasoning, evidence }]);
    const { steps, findings } = assess(reasoning, evidence, scores);
    for (const [step, { score, label }] of steps.entries()) {
      sentences.push({
        task,
        isStrong,
        faults: faults[step] ?? [],
        isSound: faults[step]?.length === 0,
        score: score ?? 0.5,
        length: reasoning.steps[step]?.text.length ?? 0,
        isTicked: label === 'correct',
        isWarned: findings.some(
          ({ rule, severity, place }) =>
            rule === UNSUPPORTED_CLAIM.id && severity === 'warning' && place === step,
        ),
      });
    }
  }
  const responses = sentences.filter(({ task }) => task !== 'claim');
  const groups = [
    ...groupBy(sentences, ({ task }) => task),
    ['RAGTruth, all', responses] as const,
    ['RAGTruth, GPT-3.5 and GPT-4', responses.filter(({ isStrong }) => isStrong)] as const,
  ];
  const head = [
    'Sentences',
    'AUC',
    'By length',
    '✓ on unsupported',
    '✓ on supported',
    'Warnings right',
    'Unsupported found',
    'Contradictions found',
  ];
  return [head, ...groups.map(([name, group]) => [name, ...cellsOf(group)])];
}

function cellsOf(sentences: readonly Measured[]): string[] {
  const among = (some: readonly Measured[], holds: (each: Measured) => boolean): string =>
    `${some.filter(holds).length} of ${some.length}`;
  const [sound, bad] = [
    sentences.filter(({ isSound }) => isSound),
    sentences.filter(({ isSound }) => !isSound),
  ];
  const byLength = sentences.map(({ length, isSound }) => ({ score: -length, isSound }));
  return [
    ...[sentences, byLength].map((each) => areaUnderCurve(each)?.toFixed(3) ?? '–'),
    ...[bad, sound].map((some) => among(some, ({ isTicked }) => isTicked)),
    among(
      sentences.filter(({ isWarned }) => isWarned),
      ({ isSound }) => !isSound,
    ),
    among(bad, ({ isWarned }) => isWarned),
    among(
      bad.filter(({ faults }) => faults.some((type) => type.includes('conflict'))),
      ({ isWarned }) => isWarned,
    ),
  ];
}
