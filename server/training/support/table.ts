import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { conflictsIn } from '../../src/core/support/conflicts';
import { groundingOf, type Grounding } from '../../src/core/support/sentences';
import type { Word } from '../../src/core/support/words';
import { groupBy } from '../../src/core/text/group-by';
import { Memo } from '../../src/core/text/memo';
import { blindRows } from '../../src/models/scorers/support/blind';
import { supportRows, type Vocabulary } from '../../src/models/scorers/support/features';
import { readAnswers, type Answer } from './answers';

type Documents = readonly (readonly [stem: string, documents: ReadonlySet<string>])[];
type Grounded = Answer & { readonly grounding: Grounding };

/** Rarer stems are left out of the vocabulary, which keeps it small and free of names. */
const FEWEST_DOCUMENTS = { added: 2, common: 6 };

/** One row for each labelled sentence, for fit/support.py. */
export function writeSupportTable(dataFolder: string, workFolder: string): void {
  const answers = readAnswers(path.join(dataFolder, 'grounding/train.jsonl.gz')).flatMap(
    (answer): Grounded | [] => {
      const grounding = groundingOf(answer.reasoning, Memo.forOneRun());
      return grounding ? { ...answer, grounding } : [];
    },
  );
  const added = documentsByStem(answers, ({ faults, grounding }) =>
    grounding.sentences.flatMap(({ unseen }, at) => (faults[at]?.length === 0 ? unseen : [])),
  );
  const common = documentsByStem(answers, ({ grounding }) =>
    grounding.sources.all.flatMap(({ words }) => words),
  );
  const vocabularyWithout = (own: string): Vocabulary => ({
    added: countsOf(added, own, FEWEST_DOCUMENTS.added),
    common: countsOf(common, own, FEWEST_DOCUMENTS.common),
  });
  // A document must not vouch for its own words, since no user's does.
  const rows = [...groupBy(answers, ({ document }) => document)].flatMap(([document, group]) => {
    const vocabulary = vocabularyWithout(document);
    return group.flatMap(({ task, isStrong, faults, grounding, reasoning }, answer) => {
      const conflicts = conflictsIn(grounding);
      return supportRows(grounding, conflicts, vocabulary).map((features, at) => {
        const sentence = grounding.sentences[at];
        return {
          features,
          blind: blindRows(reasoning)[at],
          document,
          answer: `${document} ${answer}`,
          task,
          isStrong,
          isUnsupported: (faults[at]?.length ?? 0) > 0,
          isRefuted: sentence !== undefined && (conflicts.get(sentence)?.length ?? 0) > 0,
        };
      });
    });
  });
  const whole = vocabularyWithout('');
  const vocabulary = { added: Object.fromEntries(whole.added), common: Object.fromEntries(whole.common) };
  writeFileSync(path.join(workFolder, 'support.json'), JSON.stringify({ vocabulary, rows }));
}

function documentsByStem(
  answers: readonly Grounded[],
  wordsOf: (answer: Grounded) => readonly Word[],
): Documents {
  const documents = new Map<string, Set<string>>();
  for (const answer of answers)
    for (const { stem, kind } of wordsOf(answer))
      if (kind === 'word')
        documents.set(stem, (documents.get(stem) ?? new Set<string>()).add(answer.document));
  return [...documents].filter(([, { size }]) => size > 1).sort(([a], [b]) => (a < b ? -1 : 1));
}

function countsOf(documents: Documents, leftOut: string, fewest: number): Map<string, number> {
  const counts = documents.map(([stem, all]) => [stem, all.size - Number(all.has(leftOut))] as const);
  return new Map(counts.filter(([, count]) => count >= fewest));
}
