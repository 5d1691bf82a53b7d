import { possibleValues } from '../../maths/compute/evaluate';
import { hasModulus } from '../../maths/compute/modular';
import { sameValue, toReal, type Value } from '../../maths/compute/value';
import { partsOf, soleLiteral, type Expression } from '../../maths/expression';
import { printValue } from '../../maths/write/print';
import type { Check, Rule } from '../report/check';
import { quote, type Claim } from '../subject/claims';
import type { Link } from '../subject/links';
import { orderings } from '../numeric/orderings';
import { findingAt, resultOf, signalAt, type Verdict } from '../report/report';

const rule: Rule = {
  id: 'false-inequality',
  severity: 'error',
  summary: 'Two values do not compare in the way that the step says.',
  example: {
    problem: 'Which is larger, 2^10 or 10^3?',
    steps: ['We have 2^10 < 10^3, so the second is larger.'],
  },
};

export const falseInequality: Check = {
  rule,
  run: (subject) => resultOf(subject.links.map((link) => examine(link))),
};

function examine(link: Link): Verdict {
  const { left, right, relation, claim } = link;
  const allowed = orderings[relation];
  if (!allowed || claim.sides.some(hasModulus)) return null;
  const [lefts, rights] = [possibleValues(left), possibleValues(right)];
  const [a, b] = [lefts[0], rights[0]];
  if (a === undefined || b === undefined || Number.isNaN(toReal(a) + toReal(b))) return null;
  const written = `${quote(claim, left)} ${relation} ${quote(claim, right)}`;
  if (lefts.some((x) => rights.some((y) => allowed.includes(order(x, y)))))
    return signalAt(link, 'verified-comparison', `${written} checks out.`);
  // "90 minutes < 2 hours" compares more than the numbers.
  const units = new Set(
    [left, right].map((side) => partsOf(side).find((part) => part.kind === 'quantity')?.unit),
  );
  const isRounded = claim.relations[claim.sides.indexOf(left) - 1] === '≈' && order(a, b) === 0;
  if (isRounded || units.size > 1 || isRanking(claim) || /\bversions?\b/i.test(claim.lead.slice(-40)))
    return null;
  const truth = ['less than', 'equal to', 'greater than'][order(a, b) + 1] ?? '';
  const message = `${described(claim, left, a)} is ${truth} ${described(claim, right, b)}, so ${written} is false.`;
  return findingAt(link, rule, message, 'Correct the comparison and what is concluded from it.');
}

/** "3 > 1 > 2" ranks numbered things. */
function isRanking({ sides, relations }: Claim): boolean {
  const labels = sides.map((side) => soleLiteral(side)?.value.valueOf() ?? 0);
  return (
    sides.length > 2 &&
    new Set(relations).size === 1 &&
    labels.toSorted((a, b) => a - b).every((label, index) => label === index + 1)
  );
}

function order(a: Value, b: Value): number {
  return sameValue(a, b) ? 0 : Math.sign(toReal(a) - toReal(b));
}

function described(claim: Claim, side: Expression, value: Value): string {
  return soleLiteral(side) ? quote(claim, side) : `${quote(claim, side)} (${printValue(value)})`;
}
