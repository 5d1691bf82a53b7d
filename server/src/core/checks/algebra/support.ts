import { isMultipleOf, type Equation } from '../../maths/solve/equation';
import { followsFrom, isSoundStep, solutionsOf } from '../../maths/solve/system';
import type { Fact } from './facts';

/** How many earlier facts, besides the problem's, a new one may draw on. */
const RECENT_FACTS = 14;
const MOST_PAIRED = 7;
const LARGEST_SYSTEM = 8;

/** The earlier facts that a new one could come from, latest first. */
export function premisesOf(facts: readonly Fact[], index: number): Fact[] {
  const names = new Set(facts[index]?.equations[0]?.variables);
  const firstOfSteps = facts.findIndex(({ link }) => link.claim.step >= 0);
  const earlier = [
    ...facts.slice(0, Math.min(firstOfSteps, RECENT_FACTS)),
    ...facts.slice(Math.max(firstOfSteps, index - 60), index),
  ].reverse();
  const variablesOf = (fact: Fact): readonly string[] => fact.equations[0]?.variables ?? [];
  const direct = earlier.filter((fact) => variablesOf(fact).some((name) => names.has(name)));
  const reached = new Set(direct.slice(0, RECENT_FACTS).flatMap(variablesOf));
  const related = earlier.filter((fact) => variablesOf(fact).some((name) => reached.has(name)));
  return related.filter(
    (fact, rank) =>
      rank < RECENT_FACTS || fact.link.claim.step < 0 || direct.slice(0, RECENT_FACTS).includes(fact),
  );
}

/** Whether an equation restates one earlier fact, which is cheap to see. */
export function restatesOne(conclusion: Equation, premises: readonly Fact[]): boolean {
  return premises.some(({ equations }) => equations.some((equation) => isMultipleOf(equation, conclusion)));
}

/** Whether an equation follows from any one, any two, or a consistent set of the earlier facts. */
export function isSupported(conclusion: Equation, premises: readonly Fact[]): boolean {
  const equations = distinct(premises.flatMap((fact) => fact.equations));
  const follows = (system: readonly Equation[]): boolean =>
    conclusion.variables.every((name) => system.some(({ variables }) => variables.includes(name))) &&
    followsFrom(system, conclusion);
  if (
    equations.some(
      (equation) =>
        equation.variables.join() === conclusion.variables.join() && isSoundStep(equation, conclusion),
    )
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
  const system: Equation[] = [];
  for (const equation of equations.slice(0, RECENT_FACTS)) {
    if (
      system.length >= Math.min(LARGEST_SYSTEM, unknowns.size) ||
      solutionsOf([...system, equation], undefined, 2).length === 0
    )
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
        .some(
          (other) => other.variables.join() === equation.variables.join() && isMultipleOf(other, equation),
        ),
  );
}
