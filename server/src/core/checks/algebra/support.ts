import { haveSameVariables, isMultipleOf, type Equation } from '../../maths/solve/equation';
import { followsFrom, isSolvable, isSoundStep } from '../../maths/solve/system';
import type { Memo } from '../../text/memo';
import type { Fact } from './facts';

/** How many earlier facts, besides the problem's, a new one may draw on. */
const RECENT_FACTS = 14;
const FARTHEST_BACK = 60;
const MOST_PAIRED = 7;
const LARGEST_SYSTEM = 8;

/** The earlier facts that a new one could come from, latest first. */
export function premisesOf(facts: readonly Fact[], index: number, own = facts[index]): Fact[] {
  const names = variablesOf(own);
  const firstOfSteps = facts.findIndex(({ link }) => link.claim.step >= 0);
  const earlier = facts
    .slice(0, Math.min(firstOfSteps, RECENT_FACTS))
    .concat(facts.slice(Math.max(firstOfSteps, index - FARTHEST_BACK), index))
    .reverse();
  const direct: Fact[] = [];
  const reached: string[] = [];
  for (const fact of earlier) {
    if (direct.length === RECENT_FACTS) break;
    if (!hasAny(fact, names)) continue;
    direct.push(fact);
    for (const name of variablesOf(fact)) if (!reached.includes(name)) reached.push(name);
  }
  const premises: Fact[] = [];
  for (const fact of earlier) {
    const isRelated =
      premises.length < RECENT_FACTS || fact.link.claim.step < 0
        ? hasAny(fact, reached)
        : direct.includes(fact);
    if (isRelated) premises.push(fact);
  }
  return premises;
}

function variablesOf(fact: Fact | undefined): readonly string[] {
  return fact?.equations[0]?.variables ?? [];
}

function hasAny(fact: Fact, names: readonly string[]): boolean {
  for (const name of variablesOf(fact)) if (names.includes(name)) return true;
  return false;
}

/** Whether an equation restates one earlier fact, which is cheap to see. */
export function restatesOne(conclusion: Equation, premises: readonly Fact[]): boolean {
  return premises.some(({ equations }) => equations.some((equation) => isMultipleOf(equation, conclusion)));
}

/** Whether an equation follows from any one, any two, or a consistent set of the earlier facts. */
export function isSupported(conclusion: Equation, premises: readonly Fact[], memo: Memo): boolean {
  return memo.derive(
    followsFromSome,
    conclusion,
    premises.map((fact) => fact.equations),
  );
}

function followsFromSome(conclusion: Equation, premises: readonly (readonly Equation[])[]): boolean {
  const equations = distinct(premises.flat());
  const follows = (system: readonly Equation[]): boolean =>
    conclusion.variables.every((name) => system.some(({ variables }) => variables.includes(name))) &&
    followsFrom(system, conclusion);
  if (
    equations.some((equation) => haveSameVariables(equation, conclusion) && isSoundStep(equation, conclusion))
  )
    return true;
  const recent = equations.slice(0, MOST_PAIRED);
  const isJoint = (a: Equation, b: Equation): boolean =>
    a.variables.length + b.variables.length > 2 || a.variables[0] !== b.variables[0];
  if (
    recent.some((a, index) =>
      equations
        .slice(index + 1, RECENT_FACTS)
        .some((b) => isJoint(a, b) && eliminates(a, b, conclusion) && follows([a, b])),
    )
  )
    return true;
  // More equations than unknowns only repeat or contradict each other.
  const unknowns = new Set(equations.flatMap(({ variables }) => variables));
  if (
    Math.min(unknowns.size, equations.length) <= 2 ||
    !conclusion.variables.every((name) => unknowns.has(name))
  )
    return false;
  const system: Equation[] = [];
  for (const equation of equations.slice(0, RECENT_FACTS)) {
    if (system.length >= Math.min(LARGEST_SYSTEM, unknowns.size) || !isSolvable([...system, equation]))
      continue;
    if (system.push(equation) > 2 && follows(system)) return true;
  }
  return false;
}

/** A variable that the conclusion lacks can only go if both premises have it. */
function eliminates(a: Equation, b: Equation, conclusion: Equation): boolean {
  const lost = [a, b].flatMap((equation, index) =>
    equation.variables.filter(
      (name) => !conclusion.variables.includes(name) && ![b, a][index]?.variables.includes(name),
    ),
  );
  return lost.length === 0;
}

function distinct(equations: readonly Equation[]): Equation[] {
  return equations.filter(
    (equation, index) =>
      !equations
        .slice(0, index)
        .some((other) => haveSameVariables(other, equation) && isMultipleOf(other, equation)),
  );
}
