import type Fraction from 'fraction.js';
import type { Span } from '../text/span';

/** Written maths as a tree. It keeps what was written, so that ambiguous notation can be read both ways. */
export type Expression = Literal | Variable | Sum | Product | Operation | Call | List | Series | Quantity;

export interface Literal {
  readonly kind: 'literal';
  readonly span: Span;
  readonly value: Fraction;
  /** Digits written after the point. */
  readonly decimals: number;
}

export interface Variable {
  readonly kind: 'variable';
  readonly span: Span;
  readonly name: string;
}

export interface Sum {
  readonly kind: 'sum';
  readonly span: Span;
  readonly terms: readonly Term[];
}

export interface Term {
  readonly sign: '+' | '-' | '±' | '∓';
  readonly operand: Expression;
}

export interface Product {
  readonly kind: 'product';
  readonly span: Span;
  readonly factors: readonly Factor[];
}

export interface Factor {
  /** `slash` is a division with no spaces, as in `3/4`; `beside` is juxtaposition, as in `2x`. */
  readonly operator: 'times' | 'divide' | 'slash' | 'beside';
  readonly operand: Expression;
}

/** A built-in operator, function or constant, such as `power`, `sqrt` or `pi`. Brackets are `group`. */
export interface Operation {
  readonly kind: 'operation';
  readonly span: Span;
  readonly name: string;
  readonly operands: readonly Expression[];
}

/** A function that the problem or the trace must define, such as `f(3)`. */
export interface Call {
  readonly kind: 'call';
  readonly span: Span;
  readonly name: string;
  readonly operands: readonly Expression[];
}

/** A tuple, interval, set or vector. A matrix is a list of rows. */
export interface List {
  readonly kind: 'list';
  readonly span: Span;
  /** The pair as written, such as `(]` or `{}`; or `matrix`, or `row`. */
  readonly brackets: string;
  readonly operands: readonly Expression[];
}

export interface Series {
  readonly kind: 'series';
  readonly span: Span;
  readonly name: 'sum' | 'prod';
  readonly index: string;
  readonly operands: readonly [from: Expression, to: Expression, body: Expression];
}

/** An amount with the words that follow it, such as `14 figs per tray`. */
export interface Quantity {
  readonly kind: 'quantity';
  readonly span: Span;
  readonly unit: string;
  readonly operands: readonly [amount: Expression];
}

export function childrenOf(expression: Expression): readonly Expression[] {
  switch (expression.kind) {
    case 'literal':
    case 'variable':
      return [];
    case 'sum':
      return expression.terms.map((term) => term.operand);
    case 'product':
      return expression.factors.map((factor) => factor.operand);
    default:
      return expression.operands;
  }
}

/** The expression and everything inside it, in reading order. */
export function partsOf(expression: Expression, parts: Expression[] = []): Expression[] {
  parts.push(expression);
  for (const child of childrenOf(expression)) partsOf(child, parts);
  return parts;
}

export function literalsOf(expression: Expression): Literal[] {
  return partsOf(expression).filter((part) => part.kind === 'literal');
}

/** The free variables, sorted. The imaginary unit is a constant, not a variable. */
export function variablesOf(expression: Expression): string[] {
  const parts = partsOf(expression);
  const names = new Set(parts.filter((part) => part.kind === 'variable').map((part) => part.name));
  for (const part of parts) if (part.kind === 'series') names.delete(part.index);
  names.delete('i');
  return [...names].sort();
}

/** Whether its value needs no definition from elsewhere. */
export function isConstant(expression: Expression): boolean {
  if (expression.kind === 'variable') return expression.name === 'i';
  if (expression.kind !== 'series')
    return expression.kind !== 'call' && childrenOf(expression).every(isConstant);
  return variablesOf(expression).length === 0 && !partsOf(expression).some((part) => part.kind === 'call');
}

export function hasOperation(expression: Expression, ...names: string[]): boolean {
  return partsOf(expression).some((part) => part.kind === 'operation' && names.includes(part.name));
}

const decorations = new Set(['group', 'percent', 'degrees', 'scale']);

/** The literal of an expression that only states a number, such as `-3`, `$4.50`, `20%` or `5 figs`. */
export function soleLiteral(expression: Expression): Literal | null {
  if (expression.kind === 'literal') return expression;
  const inner = undecorated(expression);
  return inner ? soleLiteral(inner) : null;
}

/** Whether it states a number, perhaps as a fraction, and leaves nothing to work out. */
export function isPlainNumber(expression: Expression): boolean {
  if (expression.kind === 'literal') return true;
  const inner = undecorated(expression);
  if (inner) return isPlainNumber(inner);
  const isFraction =
    (expression.kind === 'operation' && ['fraction', 'mixed'].includes(expression.name)) ||
    (expression.kind === 'product' &&
      expression.factors.length === 2 &&
      expression.factors[1]?.operator === 'slash');
  return isFraction && childrenOf(expression).every((child) => soleLiteral(child) !== null);
}

export function withoutUnit(expression: Expression): Expression {
  return expression.kind === 'quantity' ? expression.operands[0] : expression;
}

function undecorated(expression: Expression): Expression | undefined {
  const isDecorated =
    expression.kind === 'quantity' ||
    (expression.kind === 'sum' && expression.terms.length === 1) ||
    (expression.kind === 'operation' && decorations.has(expression.name));
  return isDecorated ? childrenOf(expression)[0] : undefined;
}
