import Complex from 'complex.js';
import Fraction from 'fraction.js';
import {
  hasOperation,
  type Call,
  type Expression,
  type Factor,
  type List,
  type Operation,
  type Series,
} from '../expression';
import { add, crossProduct, divide, dotProduct, listOf, multiply, negate, type Result } from './arithmetic';
import { operators, trigonometricNames, type Convention, type Reads } from './functions';
import { isList, sameValue, toInteger, type Value } from './value';

export interface Scope {
  readonly variables?: ReadonlyMap<string, Value>;
  readonly functions?: ReadonlyMap<string, Definition>;
  /** Values to use in place of written numbers, for trying out a correction. */
  readonly replacements?: ReadonlyMap<Expression, Value>;
}

export interface Definition {
  readonly parameters: readonly string[];
  readonly body: Expression;
}

/** The value by the usual conventions, or null if it has none that can be worked out quickly. */
export function evaluate(expression: Expression, scope: Scope = {}, reads: Reads = readsAsUsual): Result {
  if (expression.kind === 'literal') return scope.replacements?.get(expression) ?? expression.value;
  // Spelt out, because a spread of scopes of many shapes costs more than most evaluations.
  const { variables, functions, replacements } = scope;
  return valueOf(expression, {
    variables,
    functions,
    replacements,
    reads,
    budget: { left: MOST_OPERATIONS },
    callDepth: 0,
  });
}

/** Every value that the notation could fairly mean, the usual one first. Empty if that one has no value. */
export function possibleValues(expression: Expression, scope: Scope = {}): Value[] {
  if (expression.kind === 'literal') return [scope.replacements?.get(expression) ?? expression.value];
  const open: Convention[] = [];
  const usual = evaluate(expression, scope, (convention) => {
    if (open.length < MOST_AMBIGUITIES && !open.includes(convention)) open.push(convention);
    return false;
  });
  if (usual === null) return [];
  const values = [usual];
  for (let chosen = 1; chosen < 1 << open.length; chosen++) {
    const value = evaluate(expression, scope, (convention) =>
      open.some((other, bit) => other === convention && chosen & (1 << bit)),
    );
    if (value !== null && !values.some((known) => sameValue(known, value))) values.push(value);
  }
  return values;
}

const readsAsUsual: Reads = () => false;

const MOST_OPERATIONS = 3000;
const MOST_AMBIGUITIES = 5;
const DEEPEST_CALL = 12;

interface Context extends Scope {
  readonly reads: Reads;
  readonly budget: { left: number };
  readonly callDepth: number;
}

function valueOf(expression: Expression, context: Context): Result {
  if (context.budget.left-- <= 0) return null;
  switch (expression.kind) {
    case 'literal':
      return context.replacements?.get(expression) ?? expression.value;
    case 'variable':
      return context.variables?.get(expression.name) ?? (expression.name === 'i' ? Complex.I : null);
    case 'quantity':
      return valueOf(expression.operands[0], context);
    case 'sum': {
      let sum: Result | undefined;
      for (const { sign, operand } of expression.terms) {
        const isNegative = sign === '-' || (sign !== '+' && context.reads('lower-sign') === (sign === '±'));
        const term = isNegative ? negate(valueOf(operand, context)) : valueOf(operand, context);
        sum = sum === undefined ? term : add(sum, term);
        if (sum === null) break;
      }
      return sum ?? null;
    }
    case 'product':
      return productOf(expression.factors, context);
    case 'operation':
      return operationOf(expression, context);
    case 'call':
      return callOf(expression, context);
    case 'list':
      return listValueOf(expression, context);
    case 'series':
      return seriesOf(expression, context);
  }
}

/** `1/2 ÷ 3/4` divides by three quarters, and `1/2x` may divide by `2x`: a divisor can take in what follows. */
function productOf(factors: readonly Factor[], context: Context): Result {
  let product: Result = null;
  for (let index = 0; index < factors.length; index++) {
    const { operator, operand } = factors[index] as Factor;
    let value = valueOf(operand, context);
    if (operator === 'divide' || operator === 'slash') {
      for (
        let next = factors[index + 1];
        next && joinsDivisor(operator, next, context);
        next = factors[++index + 1]
      ) {
        value = (next.operator === 'slash' ? divide : multiply)(value, valueOf(next.operand, context));
      }
      product = divide(product, value);
    } else if (index === 0) {
      product = value;
    } else if (isList(product) && isList(value) && !isList(product[0])) {
      product = context.reads('cross-product') ? crossProduct(product, value) : dotProduct(product, value);
    } else {
      product = multiply(product, value);
    }
    if (product === null) break;
  }
  return product;
}

function joinsDivisor(operator: Factor['operator'], next: Factor, { reads }: Context): boolean {
  if (next.operator === 'slash') return (operator === 'divide') !== reads('left-to-right');
  if (next.operator === 'times') return operator === 'divide' && reads('divide-by-all');
  return next.operator === 'beside' && (operator === 'divide') !== reads('divide-by-all');
}

function operationOf({ name, operands }: Operation, context: Context): Result {
  if (name === 'group' && operands[0]) return valueOf(operands[0], context);
  const isInDegrees =
    trigonometricNames.has(name) && operands.some((angle) => hasOperation(angle, 'degrees'));
  const inner: Context = isInDegrees
    ? {
        ...context,
        reads: (convention) =>
          convention === 'angles-in-degrees' ||
          (convention !== 'degrees-as-radians' && context.reads(convention)),
      }
    : context;
  const values = listOf(operands.map((operand) => valueOf(operand, inner)));
  return isList(values) ? (operators.get(name)?.(values, inner.reads) ?? null) : null;
}

function callOf({ name, operands }: Call, context: Context): Result {
  const definition = context.functions?.get(name);
  const callDepth = context.callDepth + 1;
  if (definition?.parameters.length !== operands.length || callDepth > DEEPEST_CALL) return null;
  const variables = new Map(context.variables);
  for (const [index, operand] of operands.entries()) {
    const value = valueOf(operand, context);
    if (value === null) return null;
    variables.set(definition.parameters[index] ?? '', value);
  }
  return valueOf(definition.body, { ...context, variables, callDepth });
}

function listValueOf({ brackets, operands }: List, context: Context): Result {
  const items = listOf(operands.map((operand) => valueOf(operand, context)));
  // A single column or row is a vector.
  const isVector =
    brackets === 'matrix' &&
    isList(items) &&
    (items.length === 1 || items.every((row) => isList(row) && row.length === 1));
  return isVector ? items.flat() : items;
}

function seriesOf({ name, index, operands: [from, to, body] }: Series, context: Context): Result {
  const [first, last] = [toInteger(valueOf(from, context)), toInteger(valueOf(to, context))];
  if (first === null || last === null || last < first || last - first > MOST_OPERATIONS) return null;
  const variables = new Map(context.variables);
  const inner = { ...context, variables };
  let result: Result = new Fraction(name === 'sum' ? 0 : 1);
  for (let counter = first; counter <= last && result !== null; counter++) {
    variables.set(index, new Fraction(counter));
    result = name === 'sum' ? add(result, valueOf(body, inner)) : multiply(result, valueOf(body, inner));
  }
  return result;
}
