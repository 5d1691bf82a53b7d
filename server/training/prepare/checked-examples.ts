import { closeSync, createReadStream, openSync, writeSync } from 'node:fs';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { gatherEvidence, type Evidence } from '../../src/core/checks/evidence';
import { groupBy } from '../../src/core/text/group-by';
import { reasoningOf } from '../data-files';
import { readCorpus } from './corpus';
import type { Example } from './example';
import { hintReader } from './hints';
import { problemKey } from './row';

export interface CheckedExample extends Example {
  readonly evidence: Evidence;
  /** One row for each step, or none. Only the error locator sees them, never the shipped model. */
  readonly hints: readonly (readonly number[])[];
}

const FILE = 'checked.jsonl';

/** Runs the checks over the corpus. This is the slow stage, so its result is kept. */
export function writeCheckedExamples(trainFolder: string, workFolder: string): void {
  const { examples, graded } = readCorpus(trainFolder);
  const file = openSync(path.join(workFolder, FILE), 'w');
  for (const [key, ofProblem] of groupBy(examples, problemKey)) {
    const needsHints = ({ isAnswerRight }: Example): boolean => isAnswerRight === false;
    const hintsOf = hintReader(ofProblem.some(needsHints) ? (graded.get(key) ?? []) : []);
    for (const example of ofProblem) {
      const evidence = gatherEvidence(reasoningOf(example));
      const checked: CheckedExample = {
        ...example,
        evidence,
        hints: needsHints(example) ? hintsOf(example) : [],
      };
      writeSync(file, `${JSON.stringify(checked)}\n`);
    }
  }
  closeSync(file);
}

export async function* readCheckedExamples(workFolder: string): AsyncIterable<CheckedExample> {
  const input = createReadStream(path.join(workFolder, FILE));
  for await (const line of createInterface({ input })) yield JSON.parse(line) as CheckedExample;
}
