import type { TryChoices } from '../../../server/src/protocol/prompts';
import type { Subject } from './drafts';

/** One reply says little about a prompt. */
const SAMPLES_OF_ONE = 4;
const LONGEST_NAME = 24;

/** Some of a run's traces. */
export interface Scope {
  readonly name: 'trace' | 'failed' | 'all';
  /** Follows "Try on". */
  readonly title: string;
  readonly choices: Omit<TryChoices, 'prompt'>;
}

export function scopesOf({ trace }: Subject): Scope[] {
  const ofRun: Scope[] = [
    { name: 'failed', title: 'the failed', choices: { failed: true } },
    { name: 'all', title: 'all', choices: {} },
  ];
  if (!trace) return ofRun;
  const title = trace.name.length > LONGEST_NAME ? `${trace.name.slice(0, LONGEST_NAME)}…` : trace.name;
  return [{ name: 'trace', title, choices: { digests: [trace.digest], samples: SAMPLES_OF_ONE } }, ...ofRun];
}
