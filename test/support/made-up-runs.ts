import { readFileSync } from 'node:fs';

const NAMES = ['Amara', 'Chen', 'Dalia', 'Farid', 'Gwen', 'Hiro', 'Ines'];
const GOODS = ['tiles', 'tickets', 'seedlings', 'candles', 'stamps'];
const CHECKS = [
  'Wait, let me read the problem once more to be sure that nothing is left out.',
  'The order of the delivery and the sale does not matter, as the stock never runs out.',
  'Each box is full, so there is no part of a box to think about.',
  'Nothing says that any are broken on the way.',
];

/** `masked` is two slips that cancel, and `misread` a wrong answer with no false sum. */
export type Flaw = 'none' | 'slip' | 'late-slip' | 'masked' | 'misread' | 'cut-off' | 'no-answer';

/** A model's reply to the stock problem with this number, as a line of JSONL. */
export function stockRecord(number: number, flaw: Flaw, id = `stock-${number}`): string {
  const [name, goods] = [NAMES[number % NAMES.length], GOODS[number % GOODS.length]];
  const [start, boxes, size, sold] = [120 + 17 * number, 3 + (number % 7), 12 + (number % 9), 30 + number];
  const reference = start + boxes * size - sold;
  const delivered = boxes * size + (flaw === 'slip' || flaw === 'masked' ? 10 : 0);
  const stock = start + delivered;
  const lateSlip = flaw === 'late-slip' ? 100 : flaw === 'masked' ? -10 : 0;
  const left = flaw === 'misread' ? stock + sold : stock - sold + lateSlip;
  const steps = [
    `${name} starts with ${start} ${goods}.`,
    `The delivery brings $${boxes} \\times ${size} = ${delivered}$ ${goods}.`,
    `That raises the stock to $${start} + ${stock - start} = ${stock}$.`,
    `The sale changes it to $${stock} ${flaw === 'misread' ? '+' : '-'} ${sold} = ${left}$. So ${name} has ${left} ${goods}.`,
    ...CHECKS.slice(0, number % (CHECKS.length + 1)),
  ];
  const thinking = `<think>\n${steps.slice(0, flaw === 'cut-off' || flaw === 'no-answer' ? 2 : undefined).join('\n\n')}`;
  const reply = flaw === 'no-answer' ? 'I cannot finish this.' : `The answer is ${left}.`;
  const problem = `${name} has ${start} ${goods}, gets ${boxes} boxes of ${size}, and sells ${sold}. How many are left?`;
  const response = flaw === 'cut-off' ? thinking : `${thinking}\n</think>\n\n${reply}`;
  return `${JSON.stringify({ id, problem, response, reference: String(reference) })}\n`;
}

/** The problems from 1 to `count`, sound but for those in `flaws`. */
export function stockRun(count: number, flaws: Partial<Record<number, Flaw>> = {}): string {
  return Array.from({ length: count }, (_, index) => stockRecord(index + 1, flaws[index + 1] ?? 'none')).join(
    '',
  );
}

export const EVERY_FLAW = { 2: 'slip', 3: 'masked', 4: 'cut-off', 5: 'no-answer', 6: 'misread' } as const;

export function idsIn(file: string): string[] {
  return readFileSync(file, 'utf8')
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line).id);
}
