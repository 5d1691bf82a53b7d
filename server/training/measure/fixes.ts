import { readdirSync } from 'node:fs';
import path from 'node:path';
import { readRecord, splitText } from '../../src/formats/read';
import { judgeOutcome, type Verdict } from '../../src/core/maths/answers/outcome';
import { Engine } from '../../src/adapters/library/engine';
import { readJsonLines } from '../data-files';

/** A row of train/ or of real/. */
interface Row {
  readonly problem: string;
  readonly steps?: readonly string[];
  readonly response?: string;
  readonly answer?: string | null;
  readonly reference?: string | null;
  readonly final_answer_correct?: boolean | null;
  readonly meta?: { readonly sourceCorrect: boolean | null };
}

const SETS = [
  ['ZeroEval', 'train', /^zeroeval-.*gz$/],
  ['Real output', 'real', /gz$/],
  ['Other graded samples', 'train', /^(?:bon-|think-and-modern|gsm8k-test-gpt3|math-qwen25math).*gz$/],
] as const;

const NAME = 'run.jsonl';

/** What safe fixes do to traces whose answer the source has graded. They see neither that nor the reference. */
export async function fixesTable({ folder }: { readonly folder: string }): Promise<string[][]> {
  const engine = new Engine();
  const table = [
    [
      'Traces',
      'Right answers',
      'Text changed',
      'Answer spoilt',
      'Wrong answers',
      'Text changed',
      'Put right',
    ],
  ];
  for (const [title, subfolder, pattern] of SETS) {
    const [right, wrong] = [0, 1].map(() => ({ count: 0, changed: 0, turned: 0 })) as [Counts, Counts];
    const files = readdirSync(path.join(folder, '..', subfolder)).filter((name) => pattern.test(name));
    for (const row of files.flatMap((name) => readJsonLines<Row>(path.join(folder, '..', subfolder, name)))) {
      const isRight = row.final_answer_correct ?? row.meta?.sourceCorrect ?? null;
      if (isRight !== null) await count(row, isRight, isRight ? right : wrong, engine);
    }
    const figures = [right, wrong].flatMap(({ count, changed, turned }) => [count, changed, turned]);
    table.push([title, ...figures.map((figure) => figure.toLocaleString('en'))]);
  }
  return table;
}

interface Counts {
  count: number;
  changed: number;
  /** From right to wrong, or from wrong to right. */
  turned: number;
}

async function count(row: Row, isRight: boolean, counts: Counts, engine: Engine): Promise<void> {
  const text = JSON.stringify({ problem: row.problem, steps: row.steps, response: row.response });
  const fixed = (await engine.fixText(text, { name: NAME })).text;
  counts.count++;
  if (fixed === text) return;
  counts.changed++;
  const [before, after] = [text, fixed].map((each) => verdictOn(each, row.reference ?? row.answer ?? ''));
  // Any new answer counts as spoilt unless it matches, even where we could not match the old one.
  if (after?.answer?.text !== before?.answer?.text && (after?.outcome === 'correct') !== isRight)
    counts.turned++;
}

function verdictOn(text: string, reference: string): Verdict | undefined {
  const [trace] = splitText(text, NAME).flatMap((record) => readRecord(record).traces);
  return trace && judgeOutcome({ ...trace, references: [reference] });
}
