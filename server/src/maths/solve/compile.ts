import { evaluate, type Scope } from '../compute/evaluate';
import { trigonometricNames } from '../compute/functions';
import { toReal } from '../compute/value';
import { childrenOf, hasOperation, isConstant, partsOf, variablesOf, type Expression } from '../expression';

export type RealPoint = Readonly<Record<string, number>>;
export type RealFunction = (point: RealPoint) => number;

type Operator = (a: number, b: number) => number;

const operators: Readonly<Record<string, Operator>> = {
  group: (a) => a,
  degrees: (a) => a,
  fraction: (a, b) => a / b,
  power: (a, b) => a ** b,
  sqrt: Math.sqrt,
  cbrt: Math.cbrt,
  abs: Math.abs,
  exp: Math.exp,
  ln: Math.log,
  log: (a, base) => Math.log(a) / Math.log(Number.isNaN(base) ? 10 : base),
  sin: Math.sin,
  cos: Math.cos,
  tan: Math.tan,
};

/**
 * An expression as a floating-point function, NaN where it has no real value. Solving evaluates it
 * thousands of times, so the common operators skip the exact evaluator.
 */
export function compile(expression: Expression, scope: Scope, isLowerSign: boolean): RealFunction {
  const exactly = (inner: Scope): number =>
    toReal(evaluate(expression, inner, (reading) => isLowerSign && reading === 'lower-sign'));
  if (isConstant(expression)) {
    const value = exactly(scope);
    return () => value;
  }
  if (expression.kind === 'variable') return (point) => point[expression.name] ?? NaN;
  const parts = childrenOf(expression).map((child) => compile(child, scope, isLowerSign));
  const [first, second] = parts;
  if (expression.kind === 'quantity' && first) return first;
  if (expression.kind === 'sum') {
    const signs = expression.terms.map(({ sign }) =>
      sign === '-' || sign === (isLowerSign ? '±' : '∓') ? -1 : 1,
    );
    return (point) => parts.reduce((sum, part, index) => sum + (signs[index] ?? 1) * part(point), 0);
  }
  if (
    expression.kind === 'product' &&
    !expression.factors.slice(0, -1).some(({ operator }) => operator === 'divide')
  ) {
    const divides = expression.factors.map(({ operator }) => operator === 'divide' || operator === 'slash');
    return (point) =>
      parts.reduce(
        (product, part, index) => (divides[index] ? product / part(point) : product * part(point)),
        1,
      );
  }
  const isInDegrees =
    expression.kind === 'operation' &&
    trigonometricNames.has(expression.name) &&
    hasOperation(expression, 'degrees');
  const operator = expression.kind === 'operation' && !isInDegrees ? operators[expression.name] : undefined;
  if (operator && first)
    return second ? (point) => operator(first(point), second(point)) : (point) => operator(first(point), NaN);
  const names = variablesOf(expression);
  return (point) =>
    exactly({ ...scope, variables: new Map(names.map((name) => [name, point[name] ?? NaN])) });
}

/** Whether it stands for two expressions, as `2 ± √3` does. */
export function hasTwoSigns(expression: Expression): boolean {
  return partsOf(expression).some(
    (part) => part.kind === 'sum' && part.terms.some(({ sign }) => sign === '±' || sign === '∓'),
  );
}
