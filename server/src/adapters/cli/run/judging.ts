import { createInterface } from 'node:readline/promises';
import { addUsage, MANY_CALLS, NO_USAGE } from '../../../protocol/critique';
import { isCloudModel, isLoopback } from '../../../protocol/endpoints';
import { counted } from '../../../protocol/figures';
import type { CallEstimate, Critic, CritiqueEvent, Usage } from '../../library/index';
import { clearStatus, tell } from '../terminal/output';
import { progressLine } from '../terminal/progress';
import { inert, present } from '../terminal/text';

export interface ConsentFlags {
  /** What the model is to the user, if no judge. Its flags and its key are named so. */
  readonly role?: 'policy';
  readonly judge?: string;
  readonly judgeUrl?: string;
  readonly yes?: true;
}

/** Tells on stderr how far a judge has come, and what it took. */
export class JudgeProgress {
  usage = NO_USAGE;
  readonly #tellRetry = retryTeller();
  readonly #show = progressLine();

  constructor(readonly estimate: CallEstimate) {}

  readonly onEvent = (event: CritiqueEvent): void => {
    this.#tellRetry(event);
    if (event.kind !== 'usage') return;
    this.usage = addUsage(this.usage, event.added);
    const done = this.usage.calls + this.usage.cached;
    const { fewest, most } = this.estimate;
    const expected = Math.max(done, most);
    this.#show(
      `Judging: call ${done} of ${fewest === most ? 'about' : 'up to'} ${expected}`,
      done / expected,
    );
  };

  end(critic: Critic, who?: string): void {
    tellUsage(this.usage, critic, who);
  }
}

/** Tells each cause once. */
export function retryTeller(): (event: CritiqueEvent) => void {
  const told = new Set<string>();
  return (event) => {
    if (event.kind !== 'retry' || told.has(event.cause)) return;
    told.add(event.cause);
    tell(`${event.cause} Trying again in ${(event.waitMs / 1000).toFixed(1)} s.`);
  };
}

/** Tells, for one, "The judge took 12 calls, 4,100 tokens in and 900 out." */
export function tellUsage(usage: Usage, { cacheFailure }: Critic, who = 'The judge'): void {
  const { calls, cached, inputTokens, outputTokens } = usage;
  const parts = present(
    counted(calls, 'call'),
    cached > 0 && `${cached.toLocaleString('en')} answered from the cache`,
    inputTokens > 0 && `${counted(inputTokens, 'token')} in and ${outputTokens.toLocaleString('en')} out`,
  );
  if (cacheFailure !== null) tell(cacheFailure);
  tell(`${who} took ${parts.join(', ')}.`);
}

/** Throws unless the job is small or the user agrees. A judge on this machine sends no bill, so scripts may go on. */
export async function requireConsent(
  estimate: CallEstimate,
  flags: ConsentFlags,
  cost = costOf(estimate, flags),
): Promise<void> {
  if (flags.yes || estimate.most <= MANY_CALLS) return;
  if (!process.stdin.isTTY || !process.stderr.isTTY) {
    if (!isRemote(flags)) return;
    throw new Error(`${cost} Add --yes to go ahead.`);
  }
  clearStatus();
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const answer = await new Promise<string>((resolve) => {
    terminal.once('close', () => resolve(''));
    terminal.question(`${inert(cost)} Go ahead? [y/N] `).then(resolve, () => resolve(''));
  });
  terminal.close();
  if (!/^y(?:es)?$/i.test(answer.trim()))
    throw new Error(`Nothing was sent to the ${flags.role ?? 'judge'}.`);
}

export function isRemote({ judge = '', judgeUrl }: ConsentFlags): boolean {
  return judgeUrl !== undefined && (!isLoopback(judgeUrl) || isCloudModel(judge));
}

export function costOf({ fewest, most }: CallEstimate, { judge }: ConsentFlags): string {
  const count = [...new Set([fewest, most])].map((calls) => calls.toLocaleString('en')).join(' to ');
  return `This takes about ${count} call${most === 1 ? '' : 's'} to ${judge}, less any that are cached.`;
}
