import { evaluate, type Scope } from '../compute/evaluate';
import { trigonometricNames } from '../compute/functions';
import { toReal } from '../compute/value';
import { childrenOf, hasOperation, hasPart, isConstant, type Expression } from '../expression';

/** Takes the values of its variables, in the order that it was compiled for. */
export type RealFunction = (values: readonly number[]) => number;

type Operator = (a: number, b: number) => number;

const operators: Readonly<Record<string, Operator>> = {
  degrees: (a) => a,
  fraction: (a, b) => a / b,
  power: raised,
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

/** Multiplying a few times is several times quicker than `**`. */
function raised(base: number, exponent: number): number {
  if (!Number.isInteger(exponent) || exponent < 1 || exponent > 12) return base ** exponent;
  let product = base;
  for (let times = 1; times < exponent; times++) product *= base;
  return product;
}

/**
 * An expression as a floating-point function, NaN where it has no real value. Solving evaluates it
 * thousands of times, so the common operators skip the exact evaluator.
 */
export function compile(
  expression: Expression,
  names: readonly string[],
  scope: Scope,
  isLowerSign: boolean,
): RealFunction {
  if (isConstant(expression)) {
    const value = exactly(expression, scope, isLowerSign);
    return () => value;
  }
  if (expression.kind === 'variable') {
    const slot = names.indexOf(expression.name);
    return (values) => values[slot] ?? NaN;
  }
  const parts = childrenOf(expression).map((child) => compile(child, names, scope, isLowerSign));
  const [first, second] = parts;
  if ((expression.kind === 'quantity' || isGroup(expression)) && first) return first;
  if (expression.kind === 'sum') {
    const minus = ['-', isLowerSign ? '±' : '∓'];
    const signs = expression.terms.map(({ sign }) => (minus.includes(sign) ? -1 : 1));
    return (values) => {
      let sum = 0;
      for (let at = 0; at < parts.length; at++) sum += (signs[at] ?? 1) * (parts[at]?.(values) ?? NaN);
      return sum;
    };
  }
  if (
    expression.kind === 'product' &&
    !expression.factors.slice(0, -1).some(({ operator }) => operator === 'divide')
  ) {
    return parts.reduce((product, part, at) =>
      ['divide', 'slash'].includes(expression.factors[at]?.operator ?? '')
        ? (values) => product(values) / part(values)
        : (values) => product(values) * part(values),
    );
  }
  const isInDegrees =
    expression.kind === 'operation' &&
    trigonometricNames.has(expression.name) &&
    hasOperation(expression, 'degrees');
  const operator = expression.kind === 'operation' && !isInDegrees ? operators[expression.name] : undefined;
  if (operator && first) return (values) => operator(first(values), second ? second(values) : NaN);
  const variables = new Map<string, number>();
  const inner = { variables, functions: scope.functions, replacements: scope.replacements };
  return (values) => {
    names.forEach((name, at) => variables.set(name, values[at] ?? NaN));
    return exactly(expression, inner, isLowerSign);
  };
}

function exactly(expression: Expression, scope: Scope, isLowerSign: boolean): number {
  return toReal(evaluate(expression, scope, isLowerSign ? (each) => each === 'lower-sign' : undefined));
}

function isGroup(expression: Expression): boolean {
  return expression.kind === 'operation' && expression.name === 'group';
}

/** Whether it stands for two expressions, as `2 ± √3` does. */
export function hasTwoSigns(expression: Expression): boolean {
  return hasPart(
    expression,
    (part) => part.kind === 'sum' && part.terms.some(({ sign }) => sign === '±' || sign === '∓'),
  );
}
