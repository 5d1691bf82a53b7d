// What the form of two sides says about how they are meant.
import { evaluate, type Scope } from '../../maths/compute/evaluate';
import { nearlyEqual, toReal } from '../../maths/compute/value';
import {
  hasPart,
  isConstant,
  isPlainNumber,
  partsOf,
  variablesOf,
  type Expression,
} from '../../maths/expression';

type Sides = readonly Expression[];

/** A product of brackets beside a sum with the same leading terms reads as a factorisation, even unannounced. */
export function looksFactorised(sides: Sides, scope: Scope): boolean {
  const isProduct = (side: Expression): boolean => side.kind === 'product' && sumsIn(side) > 1;
  const isExpanded = (side: Expression): boolean => side.kind === 'sum' && sumsIn(side) === 1;
  return sides.some(isProduct) && sides.some(isExpanded) && growAlike(sides, scope);
}

/** One side is a sum and the other is not, and far out they differ by no more than a factor, as rewritings do. */
export function looksRegrouped(sides: Sides, scope: Scope): boolean {
  const [near, far] = [1e3, 1e5].map((size) => ratioAt(sides, scope, size));
  const sums = sides.filter(({ kind }) => kind === 'sum');
  return (
    sums.length === 1 && sides.every((side) => sumsIn(side) > 0) && nearlyEqual(near ?? NaN, far ?? NaN, 0.01)
  );
}

/** Whether they have the same leading terms. */
export function growAlike(sides: Sides, scope: Scope): boolean {
  return nearlyEqual(ratioAt(sides, scope, 1e6), 1, 1e-3);
}

/** Whether it has brackets to multiply out, or numbers or like terms to gather. */
export function isUnworked(side: Expression): boolean {
  return hasPart(side, (part) => {
    if (part.kind !== 'sum') return isConstant(part) && part.kind === 'product' && !isPlainNumber(part);
    const kinds = part.terms.map(({ operand }) =>
      hasPower(operand) ? operand : variablesOf(operand).join(),
    );
    return (part !== side && part.terms.length > 1) || new Set(kinds).size < kinds.length;
  });
}

function hasPower(term: Expression): boolean {
  return !isConstant(term) && hasPart(term, (part) => part.kind === 'operation' && part.name !== 'group');
}

function sumsIn(side: Expression): number {
  return partsOf(side).filter((part) => part.kind === 'sum' && part.terms.length > 1).length;
}

function ratioAt(sides: Sides, scope: Scope, size: number): number {
  const variables = new Map(
    sides.flatMap(variablesOf).map((name) => [name, size * (name.codePointAt(0) ?? 1)]),
  );
  const [left = NaN, right = NaN] = sides.map((side) => toReal(evaluate(side, { ...scope, variables })));
  return left / right;
}
