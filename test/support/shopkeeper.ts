import { readFileSync } from 'node:fs';
import path from 'node:path';
import { type Call, faulting } from './scripted-judge';

export const SHOP_RUN = readFileSync(path.join(__dirname, '../../examples/shop-run.jsonl'), 'utf8');
export const SHOP_PROMPT = 'You work out figures for a shop. Be brief.';
export const SHOP_CURE = 'Check each product.';

const RECORDS: { problem: string; reference: string }[] = SHOP_RUN.trim()
  .split('\n')
  .map((line) => JSON.parse(line));

/** As a model, it slips in the example's problems unless it is told the cure. As a judge, it passes its trial and proposes the cure. */
export function shopkeeper(call: Call): string {
  const { prompt, body, steps } = call;
  if (steps.length > 0) return faulting({ 2: {} })(call);
  const record = RECORDS.find(({ problem }) => problem === body.messages.at(-1)?.content);
  if (!record) return JSON.stringify({ changes: [{ reason: 'Products slip.', instruction: SHOP_CURE }] });
  const answer = Number(record.reference) + (prompt.includes(SHOP_CURE) ? 0 : 10);
  return `That comes to 1 * ${record.reference} = ${answer}.\n\nThe answer is ${answer}.`;
}
