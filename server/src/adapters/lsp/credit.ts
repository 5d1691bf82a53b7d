import { writeExport } from '../../workspace/files/write-export';
import type { Credit } from '../../features/credit/credit';
import type { Engine } from '../library/engine';
import type { Answer } from './requests';
import { fileOf } from './uris';

const MOST_LISTED = 2000;

/** The requests behind the credit tree. One file's credit is kept, until its page closes. */
export function answerCreditRequests(answer: Answer, engine: Engine): void {
  let kept: {
    readonly uri: string;
    readonly credit: Promise<Credit>;
    readonly reading: AbortController;
  } | null = null;
  const forget = (): null => {
    kept?.reading.abort();
    return (kept = null);
  };
  const creditOf = (uri: string): Promise<Credit> => {
    if (kept?.uri === uri) return kept.credit;
    forget();
    const reading = new AbortController();
    kept = { uri, reading, credit: engine.credit([fileOf(uri)], { signal: reading.signal }) };
    return kept.credit;
  };

  answer('steplint/credit', async ({ uri }) => {
    forget();
    const credit = await creditOf(uri);
    const { totals, problems } = credit;
    const groups = credit.mostTelling(MOST_LISTED);
    return { groups, totals, firstProblem: problems[0] ?? null, problemCount: problems.length };
  });
  answer('steplint/creditTree', async ({ uri, group }) => (await creditOf(uri)).tree(group));
  answer('steplint/exportPairs', async ({ uri, target }) => {
    const lines = Array.from((await creditOf(uri)).pairs(), (pair) => `${JSON.stringify(pair)}\n`);
    if (target !== null) await writeExport(fileOf(target), lines, [fileOf(uri)]);
    return lines.length;
  });
  answer('steplint/forgetCredit', forget);
}
