import { partsOf, type Expression } from '../expression';

/** The opening stretches of a sum or product: `a` and `a + b` for `a + b + c`. */
export function openingsOf(expression: Expression): Expression[] {
  if (expression.kind === 'sum') {
    const [first] = expression.terms;
    const inner = first?.sign === '+' ? openingsOf(first.operand) : [];
    return [
      ...inner,
      ...expression.terms
        .slice(1)
        .map((_, count) => ({ ...expression, terms: expression.terms.slice(0, count + 1) })),
    ];
  }
  if (expression.kind !== 'product') return [];
  return expression.factors
    .slice(1)
    .map((_, count) => ({ ...expression, factors: expression.factors.slice(0, count + 1) }));
}

/** The closing stretches of a sum or product: `b + c` and `c` for `a + b + c`. */
export function closingsOf(expression: Expression): Expression[] {
  if (expression.kind === 'sum') {
    return expression.terms.slice(1).map(({ operand }, index) => ({
      ...expression,
      terms: [{ sign: '+', operand }, ...expression.terms.slice(index + 2)],
    }));
  }
  if (expression.kind !== 'product') return [];
  return expression.factors
    .slice(1)
    .map((_, index) => ({ ...expression, factors: expression.factors.slice(index + 1) }));
}

/** Everything that someone working it out by hand could write down on the way. */
export function partialResultsOf(expression: Expression): Expression[] {
  return partsOf(expression).flatMap((part) => [part, ...openingsOf(part)]);
}
