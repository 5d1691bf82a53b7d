import { writeExport } from '../../workspace/files/write-export';
import type { Credit } from '../../features/credit/credit';
import type { Answer, Services } from './requests';
import { filesOf } from './runs';
import { fileOf } from './uris';

const MOST_LISTED = 2000;
const MOST_FAILURES = 200;

/** The requests behind the credit tree. A run's credit is kept until its page closes. */
export function answerCreditRequests(answer: Answer, { engine }: Services): void {
  const credits = new Map<string, Credit>();
  const read = async (run: string, signal: AbortSignal): Promise<Credit> => {
    const credit = await engine.credit(await filesOf(run), { signal });
    if (!signal.aborted) credits.set(run, credit);
    return credit;
  };

  answer('steplint/credit', async ({ run }, signal) => {
    const credit = await read(run, signal);
    const { totals, problems } = credit;
    const groups = credit.mostTelling(MOST_LISTED);
    return { groups, totals, failures: problems.slice(0, MOST_FAILURES), failureCount: problems.length };
  });
  answer('steplint/creditTree', async ({ run, key }, signal) => {
    const credit = credits.get(run) ?? (await read(run, signal));
    const group = credit.mostTelling().find((each) => each.key === key);
    return group ? credit.tree(group.index) : null;
  });
  answer('steplint/exportPairs', async ({ run, target }, signal) => {
    const credit = credits.get(run) ?? (await read(run, signal));
    const lines = Array.from(credit.pairs(), (pair) => `${JSON.stringify(pair)}\n`);
    if (target !== null) await writeExport(fileOf(target), lines, await filesOf(run));
    return lines.length;
  });
  answer('steplint/closeCredit', ({ run }) => void credits.delete(run));
}
