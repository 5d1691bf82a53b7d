import { createWriteStream } from 'node:fs';
import path from 'node:path';
import { pipeline } from 'node:stream/promises';
import { MEGABYTE } from './benchmark';

export interface MadeUpTrace {
  readonly problem: string;
  readonly steps: readonly string[];
  readonly reference: number;
}

/** A whole number from 0 up to, but not including, the limit. */
type Draw = (limit: number) => number;

const NAMES = ['Amara', 'Björn', 'Chen', 'Dalia', 'Esteban', 'Farid', 'Gwen', 'Hiro'];
const GOODS = ['tiles', 'bolts', 'tickets', 'seedlings', 'candles', 'stamps', 'bricks'];
const OPENINGS = ['Next,', 'Now', 'After that,', 'Moving on,', 'From the problem,', 'Then'];
const ASIDES = [
  'Let me make sure that I have read the problem properly before going on.',
  'Nothing is lost in transport, so the only changes are the ones that are listed.',
  'Wait, does the order of the deliveries matter here? It does not, because addition commutes.',
];
const ONE_SLIP_IN = 30;

/** Writes distinct records, as listed steps and as thinking with a reply. The same size gives the same file. */
export async function writeRecords(
  folder: string,
  megabytes: number,
): Promise<{ file: string; count: number }> {
  const file = path.join(folder, `${megabytes}.jsonl`);
  let count = 0;
  function* lines(): Generator<string> {
    for (let bytes = 0; bytes < megabytes * MEGABYTE; count++) {
      const line = `${JSON.stringify(recordOf(count))}\n`;
      bytes += Buffer.byteLength(line);
      yield line;
    }
  }
  await pipeline(lines(), createWriteStream(file, { highWaterMark: MEGABYTE }));
  return { file, count };
}

/** A stock-keeping problem, solved in prose, LaTeX and algebra, with an occasional slip that is carried on. */
export function madeUpTrace(seed: number, length: number): MadeUpTrace {
  const draw = drawer(seed);
  const pick = (choices: readonly string[]): string => choices[draw(choices.length)] ?? '';
  const [name, goods] = [pick(NAMES), pick(GOODS)];
  let stock = 100 + draw(9000);
  let reference = stock;
  const givens = [`${name} has ${stock} ${goods}.`];
  const steps: string[] = [];
  while (steps.length < length - 1) {
    const [boxes, size] = [2 + draw(40), 3 + draw(90)];
    const added = boxes * size + (draw(ONE_SLIP_IN) === 0 ? 10 : 0);
    givens.push(`${boxes} boxes of ${size} arrive.`);
    const working = pick([
      `That adds ${boxes} * ${size} = ${added} ${goods}, and the stock is ${stock} + ${added} = ${stock + added}.`,
      `We work out the delivery and the new stock:\n\\[ ${boxes} \\times ${size} = ${added} \\]\n\\[ ${stock} + ${added} = ${stock + added} \\]`,
      `With \\( b = ${boxes} \\), the delivery is \\( ${size}b = ${size} \\cdot ${boxes} = ${added} \\), so ${name} has $${stock} + ${added} = ${stock + added}$ ${goods}.`,
    ]);
    const aside = draw(3) === 0 ? ` ${pick(ASIDES)}` : '';
    steps.push(
      `${pick(OPENINGS)} ${name} takes in ${boxes} boxes that each hold ${size} ${goods}.${aside} ${working}`,
    );
    stock += added;
    reference += boxes * size;
  }
  return {
    problem: `${givens.join(' ')} How many ${goods} does ${name} have in the end?`,
    steps: [...steps, `So ${name} ends with \\(\\boxed{${stock}}\\) ${goods}.`],
    reference,
  };
}

function recordOf(index: number): object {
  const { problem, steps, reference } = madeUpTrace(index, 4 + (index % 13));
  const id = `stock-${index}`;
  if (index % 2 === 0) return { id, problem, steps, reference };
  const response = `<think>\n${steps.slice(0, -1).join('\n\n')}\n</think>\n\n${steps.at(-1) ?? ''}`;
  return { id, question: problem, response, answer: reference };
}

/** The Park-Miller generator. */
function drawer(seed: number): Draw {
  const modulus = 2 ** 31 - 1;
  let state = ((seed + 1) * 2_654_435_761) % modulus;
  return (limit) => (state = (state * 48_271) % modulus) % limit;
}
