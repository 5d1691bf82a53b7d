import { once } from 'node:events';
import pc from 'picocolors';
import { clipEnd, inert } from './text';

/** Whole, or in pieces so that the whole never has to be in memory. */
export type Text = string | Iterable<string>;

export const EXIT = { clean: 0, findings: 1, incomplete: 2 } as const;

const CLEAR_LINE = '\r\x1b[K';
const CHARACTERS_A_WRITE = 65_536;

const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
const wantsColour = FORCE_COLOR ? FORCE_COLOR !== '0' : process.stdout.isTTY && TERM !== 'dumb';

// Given `undefined`, picocolors would make a guess of its own.
export const colours = pc.createColors(wantsColour ? !NO_COLOR : false);

let showsStatus = false;

/** Writes a result, and waits for a slow reader so that results never pile up in memory. */
export async function print(text: Text = ''): Promise<void> {
  let pending = '';
  for (const piece of typeof text === 'string' ? [text] : text) {
    pending += piece;
    if (pending.length < CHARACTERS_A_WRITE) continue;
    await write(pending);
    pending = '';
  }
  if (pending !== '') await write(pending);
}

async function write(text: string): Promise<void> {
  if (process.stdout.isTTY) clearStatus();
  if (!process.stdout.write(text)) await once(process.stdout, 'drain');
}

/** Writes a message for people. */
export function tell(message: string): void {
  clearStatus();
  process.stderr.write(`${inert(message)}\n`);
}

/** Shows a line on the terminal until the next one, or until anything else is written there. */
export function showStatus(line: string): void {
  process.stderr.write(CLEAR_LINE + clipEnd(line, (process.stderr.columns || 80) - 1));
  showsStatus = true;
}

export function clearStatus(): void {
  if (showsStatus) process.stderr.write(CLEAR_LINE);
  showsStatus = false;
}

/** The process goes on, and ends with the gravest status that it was given. */
export function exitWith(status: (typeof EXIT)[keyof typeof EXIT]): void {
  process.exitCode = Math.max(status, Number(process.exitCode ?? EXIT.clean));
}

/** When the reader goes away, as `head` does, the job is not done in full, but nothing needs saying. */
export function watchOutput(): void {
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') tell(`steplint: cannot write the results: ${error.message}`);
    process.exit(EXIT.incomplete);
  });
  process.stderr.on('error', () => undefined);
  process.on('exit', clearStatus);
}
