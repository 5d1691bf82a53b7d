import { spawnSync } from 'node:child_process';
import { type Browser, chromium } from 'playwright-core';

const OFFLINE = [
  ...['--disable-gpu', '--disable-quic', '--no-first-run', '--disable-background-networking'],
  ...[
    '--disable-component-update',
    '--disable-sync',
    '--host-resolver-rules=MAP * ~NOTFOUND , EXCLUDE 127.0.0.1',
  ],
];

/** Empty if there is none, and a test that needs it then skips. */
export const CHROMIUM: string =
  process.env.STEPLINT_CHROMIUM ?? String(spawnSync('which', ['chromium']).stdout ?? '').trim();

/** A browser that can reach only the loopback address. */
export function launchBrowser(): Promise<Browser> {
  if (!CHROMIUM) throw new Error('Chromium is not on the PATH, and STEPLINT_CHROMIUM is not set.');
  return chromium.launch({ executablePath: CHROMIUM, args: OFFLINE });
}
