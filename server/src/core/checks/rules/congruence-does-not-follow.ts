import { evaluate } from '../../maths/compute/evaluate';
import { hasModulus, residue, withoutModulus } from '../../maths/compute/modular';
import { toInteger } from '../../maths/compute/value';
import { hasCall, hasPart, isConstant, variablesOf, type Expression } from '../../maths/expression';
import { compile } from '../../maths/solve/compile';
import { cueOf } from '../algebra/derivations';
import type { Check, Rule } from '../report/check';
import { findingAt, resultOf, type Verdict } from '../report/report';
import { quote, type Claim } from '../subject/claims';
import { linksWithin } from '../subject/links';
import type { Subject } from '../subject/subject';

const rule: Rule = {
  id: 'congruence-does-not-follow',
  title: 'Rearranges a congruence wrongly',
  severity: 'error',
  summary: 'A congruence in one unknown has none of the solutions of the one that it transforms.',
  example: {
    problem: 'Solve 3x ≡ 2 (mod 7).',
    steps: ['We have 3x ≡ 2 (mod 7).', 'Multiplying both sides by 5 gives x ≡ 4 (mod 7).'],
  },
};

/** A claim that a polynomial in one unknown has a remainder. */
interface Congruence {
  readonly claim: Claim;
  readonly name: string;
  readonly modulus: number;
  readonly holdsAt: (value: number) => boolean;
}

/** Every remainder is tried. */
const LARGEST_MODULUS = 5000;
const RECENT = 6;
const LONGEST_PROSE = 240;
const MOST_ASIDES = 4;

export const congruenceDoesNotFollow: Check = {
  rule,
  run(subject) {
    const all = subject.claims.flatMap(
      (claim) => (claim.sides.some(hasModulus) ? congruenceOf(claim) : null) ?? [],
    );
    return resultOf(all.map((each, at) => examine(each, all.slice(Math.max(0, at - RECENT), at), subject)));
  },
};

function congruenceOf(claim: Claim): Congruence | null {
  const { sides, relations, isPartial } = claim;
  const [left, right] = sides.map((side) => withoutModulus(side).bare);
  const moduli = sides.flatMap((side) => withoutModulus(side).modulus ?? []);
  const [modulus = 0, ...others] = new Set(moduli.map((each) => Number(toInteger(evaluate(each)))));
  if (!left || !right || isPartial || relations[0] !== '≡' || others.length > 0) return null;
  const [name, another] = new Set([left, right].flatMap(variablesOf));
  if (!name || another || modulus < 2 || modulus > LARGEST_MODULUS) return null;
  const [a, b] = [left, right].map((side) => polynomialOf(side, name, modulus));
  return a && b ? { claim, name, modulus, holdsAt: (value) => (a(value) - b(value)) % modulus === 0 } : null;
}

/** Null for a side whose remainder does not depend on the unknown's alone, as with `2^n` or `n/2`. */
function polynomialOf(side: Expression, name: string, modulus: number): ((value: number) => number) | null {
  if (isConstant(side)) {
    const rest = residue(side, BigInt(modulus));
    return rest === null ? null : () => Number(rest);
  }
  const isOther = (part: Expression): boolean =>
    part.kind === 'operation'
      ? part.name !== 'group' && !(part.name === 'power' && part.operands[1]?.kind === 'literal')
      : part.kind === 'product' &&
        part.factors.some(({ operator }) => operator === 'slash' || operator === 'divide');
  const valueAt = compile(side, [name], {}, false);
  const isExact = [1, modulus].every((value) => Number.isSafeInteger(valueAt([value])));
  return isExact && !hasCall(side) && !hasPart(side, isOther) ? (value) => valueAt([value]) : null;
}

function examine(congruence: Congruence, earlier: readonly Congruence[], { claims }: Subject): Verdict {
  const { claim, name, modulus } = congruence;
  const source = earlier.at(-1);
  if (source?.name !== name || source.modulus % modulus !== 0) return null;
  const since = claims.slice(source.claim.index + 1, claim.index + 1);
  const prose = since.map(({ lead }) => lead).join(' ');
  const bringsInMore = since
    .slice(0, -1)
    .some(({ sides, relations }) => relations.length > 0 && !sides.every(isConstant));
  if (
    since.length > MOST_ASIDES ||
    bringsInMore ||
    prose.length > LONGEST_PROSE ||
    /[=≡]|equiv\b/.test(prose.replace('=>', ''))
  )
    return null;
  const cue = cueOf(prose.replace(/\b(?:since|because)\b/gi, ''));
  const isNextLine =
    cue === 'none' &&
    source.modulus === modulus &&
    !areParallel(source.claim, claim) &&
    !/[,;]|quad/.test(prose);
  if (cue !== 'transforms' && !isNextLine && (cue !== 'concludes' || /\b(?:or|and)\b/.test(prose)))
    return null;
  const sharesNone = (other: Congruence): boolean => !solutionsOf(other).some(congruence.holdsAt);
  const rivals = earlier.filter((other) => other.name === name && other.modulus % modulus === 0);
  const [solution] = solutionsOf(source);
  const [link] = linksWithin(claim);
  if (!link || solution === undefined || !rivals.toReversed().every(sharesNone)) return null;
  const from = quote(source.claim);
  const message = `${quote(claim)} does not follow from ${from}: ${name} = ${solution} solves the earlier congruence but not this one.`;
  return findingAt(link, rule, message, `Derive it again from ${from}.`);
}

/** `x ≡ 1` and then `x ≡ 4` are cases. */
function areParallel(a: Claim, b: Claim): boolean {
  return [a, b].every(({ sides: [left] }) => left?.kind === 'variable');
}

function solutionsOf({ modulus, holdsAt }: Congruence): number[] {
  return Array.from({ length: modulus }, (_, value) => value).filter(holdsAt);
}
