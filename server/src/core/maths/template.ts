import { childrenOf, isPlainNumber, type Expression } from './expression';

/**
 * The numbers that turn a formula into a filled-in copy of it, by variable: `2x + 1` and `2(4) + 1`
 * give x → 4. Null if the copy has another shape. A lone variable is no formula.
 */
export function matchTemplate(
  formula: Expression,
  copy: Expression,
  known?: Map<string, Expression>,
): Map<string, Expression> | null {
  if ((formula.kind === 'variable' && !known?.size) || !mayMatch(formula, copy)) return null;
  const filled = known ?? new Map<string, Expression>();
  return matches(formula, copy, filled) ? filled : null;
}

/** A cheap test, by their outermost parts, that most pairs fail. */
export function mayMatch(formula: Expression, copy: Expression): boolean {
  const { kind } = unwrapped(formula);
  return kind === 'variable' || kind === unwrapped(copy).kind;
}

function matches(wrapped: Expression, wrappedCopy: Expression, filled: Map<string, Expression>): boolean {
  const formula = unwrapped(wrapped);
  const copy = unwrapped(wrappedCopy);
  if (formula.kind === 'variable') {
    if (copy.kind === 'variable') return copy.name === formula.name;
    if (isPlainNumber(copy) && !filled.has(formula.name)) filled.set(formula.name, copy);
    return isPlainNumber(copy);
  }
  if (formula.kind === 'literal') return copy.kind === 'literal' && copy.value.equals(formula.value);
  const parts = childrenOf(formula);
  const copies = childrenOf(copy);
  return (
    parts.length === copies.length &&
    shapeOf(formula) === shapeOf(copy) &&
    parts.every((part, index) => matches(part, copies[index] as Expression, filled))
  );
}

function unwrapped(expression: Expression): Expression {
  const isWrapper =
    expression.kind === 'quantity' || (expression.kind === 'operation' && expression.name === 'group');
  return isWrapper ? unwrapped(childrenOf(expression)[0] as Expression) : expression;
}

function shapeOf(expression: Expression): string {
  if (expression.kind === 'sum') return expression.terms.map(({ sign }) => sign).join('');
  if (expression.kind === 'product')
    return expression.factors
      .map(({ operator }) => (operator === 'divide' || operator === 'slash' ? '/' : '*'))
      .join('');
  return 'name' in expression ? expression.name : expression.kind;
}
