import { readFileSync } from 'node:fs';
import path from 'node:path';

/** Markup of every kind that a page or a hover could act on. */
export const HOSTILE =
  '<img src=x onerror=alert(1)> [run](command:x) ![a](https://x.invalid/a.png) $\\href{a}{b}$ $(bug)';

/** The example's two trials: the first refunds the wrong amount in step 4, and the second passes. */
export const [FAILED_RUN, PASSED_RUN] = readFileSync(
  path.join(__dirname, '../../examples/refund-agent.jsonl'),
  'utf8',
).split('\n');

/** The same run with markup in the first call's arguments and in every result. */
export function withHostileTools(run: string): string {
  const record = JSON.parse(run);
  for (const message of record.messages)
    if (message.role === 'tool') message.content = `${HOSTILE}\n${message.content}`;
  record.messages[2].tool_calls[0].function = {
    name: '<b>[x](command:y)</b>',
    arguments: JSON.stringify({ note: HOSTILE }),
  };
  return JSON.stringify(record);
}
