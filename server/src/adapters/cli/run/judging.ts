import { createInterface } from 'node:readline/promises';
import { addUsage, MANY_CALLS, NO_USAGE } from '../../../protocol/critique';
import { isCloudModel, isLoopback } from '../../../protocol/endpoints';
import { counted } from '../../../protocol/figures';
import type { CallEstimate, Critic, CritiqueEvent } from '../../library/index';
import { clearStatus, tell } from '../terminal/output';
import { progressLine } from '../terminal/progress';
import { inert, present } from '../terminal/text';

export interface ConsentFlags {
  readonly judge?: string;
  readonly judgeUrl?: string;
  readonly yes?: true;
}

/** Tells on stderr how far a judge has come, and what it took. */
export class JudgeProgress {
  usage = NO_USAGE;
  readonly #retriesTold = new Set<string>();
  readonly #show = progressLine();

  constructor(readonly estimate: CallEstimate) {}

  readonly onEvent = (event: CritiqueEvent): void => {
    if (event.kind === 'retry' && !this.#retriesTold.has(event.cause)) {
      this.#retriesTold.add(event.cause);
      tell(`${event.cause} Trying again in ${(event.waitMs / 1000).toFixed(1)} s.`);
    }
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

  /** Tells, for one, "The judge took 12 calls, 4,100 tokens in and 900 out." */
  end({ cacheFailure }: Critic): void {
    const { calls, cached, inputTokens, outputTokens } = this.usage;
    const parts = present(
      counted(calls, 'call'),
      cached > 0 && `${cached.toLocaleString('en')} answered from the cache`,
      inputTokens > 0 && `${counted(inputTokens, 'token')} in and ${outputTokens.toLocaleString('en')} out`,
    );
    if (cacheFailure !== null) tell(cacheFailure);
    tell(`The judge took ${parts.join(', ')}.`);
  }
}

/** Throws unless the job is small or the user agrees. A judge on this machine sends no bill, so scripts may go on. */
export async function requireConsent(estimate: CallEstimate, flags: ConsentFlags): Promise<void> {
  if (flags.yes || estimate.most <= MANY_CALLS) return;
  const cost = costOf(estimate, flags);
  if (!process.stdin.isTTY || !process.stderr.isTTY) {
    if (flags.judgeUrl === undefined || (isLoopback(flags.judgeUrl) && !isCloudModel(flags.judge ?? '')))
      return;
    throw new Error(`${cost} Add --yes to go ahead.`);
  }
  clearStatus();
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const answer = await new Promise<string>((resolve) => {
    terminal.once('close', () => resolve(''));
    terminal.question(`${inert(cost)} Go ahead? [y/N] `).then(resolve, () => resolve(''));
  });
  terminal.close();
  if (!/^y(?:es)?$/i.test(answer.trim())) throw new Error('Nothing was sent to the judge.');
}

export function costOf({ fewest, most }: CallEstimate, { judge }: ConsentFlags): string {
  const count = [...new Set([fewest, most])].map((calls) => calls.toLocaleString('en')).join(' to ');
  return `This takes about ${count} call${most === 1 ? '' : 's'} to ${judge}, less any that are cached.`;
}
