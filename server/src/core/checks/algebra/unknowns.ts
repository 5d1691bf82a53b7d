// The values of a function that nothing defines are unknowns: `2f(0) + 3 = 7` is an equation in `f(0)`.
import type { Scope } from '../../maths/compute/evaluate';
import { childrenOf, hasCall, withParts, type Expression } from '../../maths/expression';

/** After other letters, as in `2a(3)`, the brackets may hold a factor. */
const NAMES_A_FUNCTION = /^[fghpqFGPQ]$|\[\]$/;

export function withUnknowns(side: Expression, { functions }: Scope): Expression {
  if (!hasCall(side)) return side;
  return withParts(side, (part) => {
    const isUnknown = part.kind === 'call' && NAMES_A_FUNCTION.test(part.name) && !functions?.has(part.name);
    const name = isUnknown ? spellingOf(part) : null;
    return name === null ? null : { kind: 'variable', name, span: part.span };
  });
}

/** Null for all but simple arguments. */
function spellingOf(expression: Expression): string | null {
  const parts = childrenOf(expression).map(spellingOf);
  if (parts.includes(null)) return null;
  switch (expression.kind) {
    case 'literal':
      return expression.value.toString();
    case 'variable':
      return expression.name;
    case 'sum':
      return expression.terms
        .map(({ sign }, at) => `${at === 0 && sign === '+' ? '' : sign}${parts[at] ?? ''}`)
        .join('');
    case 'product':
      return expression.factors.slice(1).every(({ operator }) => operator === 'beside')
        ? parts.join('')
        : null;
    case 'call':
      return expression.name.endsWith('[]')
        ? `${expression.name.slice(0, -1)}${parts.join()}]`
        : `${expression.name}(${parts.join()})`;
    default:
      return null;
  }
}
