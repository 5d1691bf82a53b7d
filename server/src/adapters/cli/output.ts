import { once } from 'node:events';
import { isatty } from 'node:tty';
import pc from 'picocolors';
import type { Failure } from '../../protocol/report';
import { inert } from './terminal-text';

export const EXIT = { clean: 0, findings: 1, incomplete: 2 } as const;

export type ExitStatus = (typeof EXIT)[keyof typeof EXIT];

const MAX_NAMED = 5;

const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
const wantsColour = FORCE_COLOR ? FORCE_COLOR !== '0' : isatty(process.stdout.fd) && TERM !== 'dumb';

export const colours = pc.createColors(!NO_COLOR && wantsColour);

/** Writes a result, and waits for a slow reader so that results never pile up in memory. */
export async function print(text: string): Promise<void> {
  if (!process.stdout.write(text)) await once(process.stdout, 'drain');
}

/** Writes a message for people. */
export function tell(message: string): void {
  process.stderr.write(`${inert(message)}\n`);
}

export function tellProblem({ file, line, message }: Failure): void {
  tell(`${file}${line === null ? '' : `:${line + 1}`}: ${message}`);
}

/** As many of them as a message has room for. */
export function firstNames(names: readonly string[]): string {
  return names.slice(0, MAX_NAMED).join(', ') + (names.length > MAX_NAMED ? ', …' : '');
}

/** When the reader goes away, as `head` does, the job is not done in full, but nothing needs saying. */
export function stopWhenOutputCloses(): void {
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') tell(`steplint: cannot write the results: ${error.message}`);
    process.exit(EXIT.incomplete);
  });
  process.stderr.on('error', () => undefined);
}
