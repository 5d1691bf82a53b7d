import { evaluate, type Definition, type Scope } from '../../maths/compute/evaluate';
import { compareAtPoints } from '../../maths/compute/identity';
import type { Value } from '../../maths/compute/value';
import { isConstant, partsOf, variablesOf, type Expression } from '../../maths/expression';
import type { Relation } from '../../maths/read/statements';
import { matchesOf } from '../../text/matches';
import { claimsOf, type Claim } from './claims';
import { shared, type Subject } from './subject';

/** The statements of the problem, as claims of step -1. */
export const givensOf = shared(({ problem, problemMaths, memo }) =>
  problem ? claimsOf([problem], [problemMaths], memo, -1) : [],
);

const piecewise =
  /cases|array|piecewise|\b(?:if|when|for) \W{0,3}[a-z] ?(?:[<>≤≥]|\\[lg]e|\W{0,3} is (?:even|odd)|= ?-?\d+,)/;

const BOUND = /(?<![\w\\])([a-z]) ?(?:[<>≤≥]|\\[lg]e(?!ft))/g;

const defines = /\b(?:let|define|denote)\b[^.]*$/i;

export const NO_FUNCTIONS: Scope = {};

/** The functions that the problem defines by one formula, and those that the steps define in only one way. */
export const functionsOf = shared((subject): Scope => {
  const functions = new Map<string, Definition>();
  if (piecewise.test(subject.problem?.text ?? '')) return NO_FUNCTIONS;
  const given = new Set<string>();
  const conflicting = new Set<string>();
  for (const claim of [...givensOf(subject), ...subject.claims]) {
    const found =
      claim.sides[0]?.kind === 'call'
        ? subject.memo.derive(definitionIn, claim.sides, claim.relations)
        : null;
    if (found && claim.step < 0 && found.definition.parameters.some((name) => isBounded(name, subject)))
      conflicting.add(found.name);
    if (!found && claim.step < 0) for (const name of constrainedIn(claim)) conflicting.add(name);
    if (!found || (claim.step >= 0 && (given.has(found.name) || !defines.test(claim.lead)))) continue;
    const { name, definition } = found;
    const known = functions.get(name);
    if (claim.step < 0) given.add(name);
    if (!known) functions.set(name, definition);
    else if (!compareAtPoints(known.body, definition.body).every((trial) => trial.agrees))
      conflicting.add(name);
  }
  // A function that the problem names but does not define is unknown, whatever a step supposes it to be.
  const isNamedInProblem = (name: string): boolean =>
    new RegExp(`\\b${name.charAt(0)}\\b`, 'u').test(subject.problem?.text ?? '');
  for (const name of functions.keys())
    if (conflicting.has(name) || (!given.has(name) && isNamedInProblem(name))) functions.delete(name);
  // It stays one object while the definitions stay, so that what was worked out in it is kept.
  return functions.size === 0 ? NO_FUNCTIONS : subject.memo.derive(scopeOf, [...functions]);
});

/** In any language, `x ≥ 0` beside a formula may be where it holds. */
function isBounded(name: string, { problem }: Subject): boolean {
  return matchesOf(BOUND, problem?.text ?? '').some(([, letter]) => letter === name);
}

function scopeOf(functions: readonly (readonly [string, Definition])[]): Scope {
  return { functions: new Map(functions) };
}

/** A rule such as `f(3x) = 3f(x)` means that any formula for f holds on only part of its domain. */
function constrainedIn({ sides }: Claim): string[] {
  const calls = sides.map((side) =>
    partsOf(side).flatMap((part) =>
      part.kind === 'call' && variablesOf(part).length > 0 ? [part.name] : [],
    ),
  );
  return (calls[0] ?? []).filter((name) => calls[1]?.includes(name));
}

function definitionIn(
  [head, body]: readonly Expression[],
  relations: readonly Relation[],
): { name: string; definition: Definition } | null {
  if (head?.kind !== 'call' || !body || relations[0] !== '=') return null;
  const parameters = head.operands.flatMap((operand) => (operand.kind === 'variable' ? [operand.name] : []));
  const used = variablesOf(body);
  const isRecursive = partsOf(body).some((part) => part.kind === 'call' && part.name === head.name);
  const isFormula =
    parameters.length === head.operands.length && parameters.some((name) => used.includes(name));
  return isFormula && !isRecursive ? { name: head.name, definition: { parameters, body } } : null;
}

/** Every value that the problem or a step gives each variable. */
export const valuesOf = shared((subject): ReadonlyMap<string, readonly Value[]> => {
  const values = new Map<string, Value[]>();
  for (const claim of [...givensOf(subject), ...subject.claims]) {
    for (const [name, value] of bindingsIn(claim))
      if (!values.get(name)?.push(value)) values.set(name, [value]);
  }
  return values;
});

type Binding = readonly [name: string, value: Value];

/** The variables that a claim gives a value: `x = 3`, `a = b = 2 * 5`, `(x, y) = (1, 2)`. */
export function bindingsIn({ sides, relations, memo }: Claim): readonly Binding[] {
  const mayBind = sides.some(({ kind }) => kind === 'variable' || kind === 'list');
  return mayBind ? memo.derive(bindingsOfChain, sides, relations) : [];
}

function bindingsOfChain(sides: readonly Expression[], relations: readonly Relation[]): Binding[] {
  const last = sides.at(-1);
  if (!last || !isConstant(last) || !relations.every((relation) => relation === '=' || relation === '≈'))
    return [];
  const pairs = sides.flatMap((side) =>
    side.kind === 'list' && last.kind === 'list'
      ? side.operands.map((item, index) => [item, last.operands[index]] as const)
      : [[side, last] as const],
  );
  return pairs.flatMap(([name, amount]): Binding[] => {
    const value = name.kind === 'variable' && amount ? evaluate(amount) : null;
    return name.kind === 'variable' && value !== null ? [[name.name, value]] : [];
  });
}
