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

/** Whether the expression or anything inside it passes, tried in reading order. It makes no lists, since it runs so often. */
export function hasPart(expression: Expression, passes: (part: Expression) => boolean): boolean {
  if (passes(expression)) return true;
  switch (expression.kind) {
    case 'literal':
    case 'variable':
      return false;
    case 'sum':
      for (const { operand } of expression.terms) if (hasPart(operand, passes)) return true;
      return false;
    case 'product':
      for (const { operand } of expression.factors) if (hasPart(operand, passes)) return true;
      return false;
    default:
      for (const operand of expression.operands) if (hasPart(operand, passes)) return true;
      return false;
  }
}

function forEachPart(expression: Expression, visit: (part: Expression) => unknown): void {
  hasPart(expression, (part) => {
    visit(part);
    return false;
  });
}

/** The expression and everything inside it, in reading order. */
export function partsOf(expression: Expression): Expression[] {
  const parts: Expression[] = [];
  forEachPart(expression, (part) => parts.push(part));
  return parts;
}

/** A copy in which each outermost part that has a replacement is replaced. */
export function withParts(
  expression: Expression,
  replacementOf: (part: Expression) => Expression | null,
): Expression {
  const replacement = replacementOf(expression);
  if (replacement) return replacement;
  const inner = (operand: Expression): Expression => withParts(operand, replacementOf);
  switch (expression.kind) {
    case 'literal':
    case 'variable':
      return expression;
    case 'sum':
      return {
        ...expression,
        terms: expression.terms.map((term) => ({ ...term, operand: inner(term.operand) })),
      };
    case 'product':
      return {
        ...expression,
        factors: expression.factors.map((factor) => ({ ...factor, operand: inner(factor.operand) })),
      };
    default:
      return { ...expression, operands: expression.operands.map(inner) } as Expression;
  }
}

export function literalsOf(expression: Expression): Literal[] {
  const literals: Literal[] = [];
  forEachPart(expression, (part) => part.kind === 'literal' && literals.push(part));
  return literals;
}

/** The free variables, sorted. The imaginary unit is a constant, not a variable. */
export function variablesOf(expression: Expression): string[] {
  const names: string[] = [];
  const bound = ['i'];
  forEachPart(expression, (part) => {
    if (part.kind === 'series') bound.push(part.index);
    if (part.kind === 'variable' && !names.includes(part.name)) names.push(part.name);
  });
  const free = names.filter((name) => !bound.includes(name));
  return free.length > 1 ? free.sort() : free;
}

/** Whether its value needs no definition from elsewhere. */
export function isConstant(expression: Expression): boolean {
  switch (expression.kind) {
    case 'literal':
      return true;
    case 'variable':
      return expression.name === 'i';
    case 'call':
      return false;
    case 'sum':
      return expression.terms.every(hasConstantOperand);
    case 'product':
      return expression.factors.every(hasConstantOperand);
    case 'series':
      return variablesOf(expression).length === 0 && !hasCall(expression);
    default:
      return expression.operands.every(isConstant);
  }
}

function hasConstantOperand({ operand }: Term | Factor): boolean {
  return isConstant(operand);
}

export function hasCall(expression: Expression): boolean {
  return hasPart(expression, (part) => part.kind === 'call');
}

export function hasOperation(expression: Expression, ...names: string[]): boolean {
  return hasPart(expression, (part) => part.kind === 'operation' && names.includes(part.name));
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

/** The 1.5 of `1.5 × 10^8 km`, which states one amount. Null for any other form. */
export function mantissaOf(expression: Expression): Literal | null {
  const bare = undecorated(expression);
  if (bare) return mantissaOf(bare);
  if (expression.kind !== 'product') return null;
  const [first, second, third] = expression.factors;
  const power = second?.operator === 'times' && !third ? withoutUnit(second.operand) : null;
  const [base] = power?.kind === 'operation' && power.name === 'power' ? power.operands : [];
  return first && base?.kind === 'literal' && base.value.equals(10) ? soleLiteral(first.operand) : null;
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
