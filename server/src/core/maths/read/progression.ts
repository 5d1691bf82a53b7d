// Sums that leave their middle terms to dots: `1^2 + 2^2 + 3^2 + ... + 10^2`.
import Fraction from 'fraction.js';
import type { Span } from '../../text/span';
import { isConstant, literalsOf, partsOf, withParts, type Expression, type Literal } from '../expression';

/** No text can write this name, so it is never taken for a variable of the trace. */
const INDEX = '#';

/** Null unless all the terms have one form, in which each number goes up by equal steps. */
export function progressionOf(
  head: readonly Expression[],
  tail: readonly Expression[],
  span: Span,
): Expression | null {
  const [first] = head;
  const terms = [...head, ...tail];
  if (!first || head.length < 2 || tail.length === 0) return null;
  if (!terms.every((term) => isConstant(term) && formOf(term) === formOf(first))) return null;
  const starts = literalsOf(first);
  const rows = terms.map((term) => literalsOf(term).map(({ value }) => value));
  const steps = starts.map(({ value }, at) => (rows[1]?.[at] ?? value).sub(value));
  const moving = steps.findIndex((step) => step.n !== 0n);
  const last = rows
    .at(-1)
    ?.[moving]?.sub(starts[moving]?.value ?? 0)
    .div(steps[moving] ?? 1);
  if (last?.d !== 1n || last.lt(terms.length - 1)) return null;
  // "1 + 2 + ... + 64" may as well double, and "1 + 3 + ... + 45" be triangular.
  const mayDouble = Number.isInteger(Math.log2(rows.at(-1)?.[moving]?.valueOf() ?? 1));
  if (terms.length < 4 && (mayDouble || !steps[moving]?.equals(1))) return null;
  const positionOf = (term: number): Fraction =>
    term < head.length ? new Fraction(term) : last.sub(terms.length - 1 - term);
  const fits = rows.every((row, term) =>
    row.every((value, at) =>
      value.equals(
        positionOf(term)
          .mul(steps[at] ?? 0)
          .add(starts[at]?.value ?? 0),
      ),
    ),
  );
  if (!fits) return null;

  const number = (value: Fraction): Literal => ({
    kind: 'literal',
    value,
    decimals: 0,
    span: { start: span.end, end: span.end },
  });
  const body = withParts(first, (part) => {
    const step = part.kind === 'literal' ? steps[starts.indexOf(part)] : undefined;
    if (!step || step.n === 0n) return null;
    const factors = [number(step), { kind: 'variable', name: INDEX, span } as const].map((operand) => ({
      operator: 'times' as const,
      operand,
    }));
    const offset: Expression = { kind: 'product', factors, span };
    return { kind: 'sum', terms: [part, offset].map((operand) => ({ sign: '+', operand })), span };
  });
  return {
    kind: 'series',
    name: 'sum',
    index: INDEX,
    operands: [number(new Fraction(0)), number(last), body],
    span,
  };
}

function formOf(term: Expression): string {
  const marksOf = (part: Expression): string[] => {
    if (part.kind === 'sum') return part.terms.map(({ sign }) => sign);
    if (part.kind === 'product') return part.factors.map(({ operator }) => operator);
    return [part.kind === 'operation' ? part.name : part.kind];
  };
  return partsOf(term).flatMap(marksOf).join();
}
