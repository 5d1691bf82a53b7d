import Fraction from 'fraction.js';
import { evaluate } from '../../maths/compute/evaluate';
import { hasModulus, residue, withoutModulus } from '../../maths/compute/modular';
import { areEqual } from '../../maths/compute/rounding';
import { toInteger } from '../../maths/compute/value';
import { hasOperation, soleLiteral, type Expression } from '../../maths/expression';
import { restate } from '../../maths/write/rewrite';
import type { Check, Rule } from '../report/check';
import { quote } from '../subject/claims';
import type { Link } from '../subject/links';
import { otherReadingOf } from '../readings';
import { moduliOf, soleModulusIn } from '../readings/number-systems';
import type { Subject } from '../subject/subject';
import { findingAt, resultOf, signalAt, type Verdict } from '../report/report';

const rule: Rule = {
  id: 'false-congruence',
  title: 'Gets a remainder wrong',
  severity: 'error',
  summary:
    'Two numbers do not leave the same remainder, a remainder is wrong, or a number does not divide another as stated.',
  example: {
    problem: 'Find the remainder when 3^4 is divided by 7.',
    steps: ['We have $3^4 \\equiv 5 \\pmod{7}$.'],
  },
};

export const falseCongruence: Check = {
  rule,
  run: (subject) => resultOf(subject.links.map((link) => examine(link, subject))),
};

function examine(link: Link, subject: Subject): Verdict {
  const { leftClaim, claim, relation } = link;
  if (relation === '∣' || relation === '∤') return examineDivisibility(link, subject);
  const modulus =
    relation === '=' || relation === '≡' ? (modulusOf(link) ?? impliedModulusOf(link, subject)) : null;
  if (modulus === null) return null;
  const [left, right] = [withoutModulus(link.left).bare, withoutModulus(link.right).bare];
  const [a, b] = [residue(left, modulus), residue(right, modulus)];
  if (a === null || b === null) return null;
  const [leftText, rightText] = [quote(leftClaim, left), quote(claim, right)];
  if (a === b)
    return signalAt(link, 'verified-calculation', `${leftText} ≡ ${rightText} (mod ${modulus}) checks out.`);
  const isCongruent = (meant: { left: Expression; right: Expression }): boolean => {
    const [first, second] = [meant.left, meant.right].map((side) =>
      residue(withoutModulus(side).bare, modulus),
    );
    return areEqual(meant.left, meant.right) === true || (first !== null && first === second);
  };
  if (otherReadingOf(link, subject, isCongruent)) return null;
  const rewrite = restate(right, claim.text, new Fraction(a));
  const edits = rewrite ? [rewrite] : [];
  const other = soleLiteral(right)?.value.equals(b) ? `not ${b}` : `but ${rightText} leaves ${b}`;
  const message = `${leftText} leaves ${a} when divided by ${modulus}, ${other}.`;
  return findingAt(link, rule, message, 'Redo this reduction.', edits);
}

function examineDivisibility(link: Link, subject: Subject): Verdict {
  const divisor = toInteger(evaluate(link.left));
  const remainder = divisor ? residue(link.right, divisor < 0n ? -divisor : divisor) : null;
  if (remainder === null) return null;
  const [leftText, rightText] = [quote(link.claim, link.left), quote(link.claim, link.right)];
  const truth =
    remainder === 0n
      ? `${leftText} divides ${rightText}.`
      : `${leftText} does not divide ${rightText}: the remainder is ${remainder}.`;
  if ((remainder === 0n) === (link.relation === '∣')) return signalAt(link, 'verified-comparison', truth);
  return otherReadingOf(link, subject)
    ? null
    : findingAt(link, rule, truth, 'Do the division, and correct what is concluded from it.');
}

/** A modulus written once holds for the whole chain. Where a chain has several, no link is sure of its own. */
function modulusOf({ left, claim }: Link): bigint | null {
  if (!hasModulus(left) && !claim.sides.some(hasModulus)) return null;
  const written = [left, ...claim.sides].flatMap(
    (side): Expression | [] => withoutModulus(side).modulus ?? [],
  );
  const [modulus, ...others] = new Set(written.map((expression) => toInteger(evaluate(expression))));
  // "49 ≡ 1 mod 8!" is an exclamation.
  return modulus &&
    !written.some((expression) => hasOperation(expression, 'factorial')) &&
    modulus > 1n &&
    others.length === 0
    ? modulus
    : null;
}

/** "Modulo 7, 2^5 ≡ 4", and the earlier items of a list. It is not sure where another of the trace's moduli fits. */
function impliedModulusOf({ left, right, relation, claim }: Link, subject: Subject): bigint | null {
  if (relation !== '≡' || claim.sides.some(hasModulus) || claim.isPartial) return null;
  const modulus = subject.memo.read(soleModulusIn, claim.text);
  const fits = (other: bigint): boolean =>
    other !== modulus && residue(left, other) === residue(right, other);
  return modulus && modulus > 1n && !moduliOf(subject).some(fits) ? modulus : null;
}
