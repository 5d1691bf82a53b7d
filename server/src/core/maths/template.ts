import { childrenOf, isPlainNumber, type Expression } from './expression';

/**
 * The numbers that turn a formula into a filled-in copy of it, by variable: `2x + 1` and `2(4) + 1`
 * give x → 4. Null if the copy has another shape. A lone variable is no formula.
 */
export function matchTemplate(
  formula: Expression,
  copy: Expression,
  filled = new Map<string, Expression>(),
): Map<string, Expression> | null {
  return (formula.kind !== 'variable' || filled.size > 0) && matches(formula, copy, filled) ? filled : null;
}

function matches(wrapped: Expression, wrappedCopy: Expression, filled: Map<string, Expression>): boolean {
  const [formula, copy] = [unwrapped(wrapped), unwrapped(wrappedCopy)];
  if (formula.kind === 'variable') {
    if (copy.kind === 'variable') return copy.name === formula.name;
    if (isPlainNumber(copy) && !filled.has(formula.name)) filled.set(formula.name, copy);
    return isPlainNumber(copy);
  }
  if (formula.kind === 'literal') return copy.kind === 'literal' && copy.value.equals(formula.value);
  const [parts, copies] = [childrenOf(formula), childrenOf(copy)];
  return (
    shapeOf(formula) === shapeOf(copy) &&
    parts.length === copies.length &&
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
