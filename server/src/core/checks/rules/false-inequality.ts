import { possibleValues } from '../../maths/compute/evaluate';
import { hasModulus } from '../../maths/compute/modular';
import { toReal, type Value } from '../../maths/compute/value';
import { soleLiteral, type Expression } from '../../maths/expression';
import { printValue } from '../../maths/write/print';
import type { Check, Rule } from '../report/check';
import { quote, type Claim } from '../subject/claims';
import type { Link } from '../subject/links';
import { orderings, orderOf } from '../numeric/orderings';
import { otherReadingOf } from '../readings';
import type { Subject } from '../subject/subject';
import { findingAt, resultOf, signalAt, type Verdict } from '../report/report';

const rule: Rule = {
  id: 'false-inequality',
  title: 'Compares two values wrongly',
  severity: 'error',
  summary: 'Two values do not compare in the way that the step says.',
  example: {
    problem: 'Which is larger, 2^10 or 10^3?',
    steps: ['We have 2^10 < 10^3, so the second is larger.'],
  },
};

export const falseInequality: Check = {
  rule,
  run: (subject) => resultOf(subject.links.map((link) => examine(link, subject))),
};

function examine(link: Link, subject: Subject): Verdict {
  const { left, right, relation, claim } = link;
  const allowed = orderings[relation];
  if (!allowed || claim.sides.some(hasModulus)) return null;
  const [lefts, rights] = [possibleValues(left), possibleValues(right)];
  const [a, b] = [lefts[0], rights[0]];
  if (a === undefined || b === undefined || Number.isNaN(toReal(a) + toReal(b))) return null;
  const written = `${quote(claim, left)} ${relation} ${quote(claim, right)}`;
  if (lefts.some((x) => rights.some((y) => allowed.includes(orderOf(x, y)))))
    return signalAt(link, 'verified-comparison', `${written} checks out.`);
  if (otherReadingOf(link, subject)) return null;
  const truth = ['less than', 'equal to', 'greater than'][orderOf(a, b) + 1] ?? '';
  const message = `${described(claim, left, a)} is ${truth} ${described(claim, right, b)}, so ${written} is false.`;
  return findingAt(link, rule, message, 'Correct the comparison and what is concluded from it.');
}

function described(claim: Claim, side: Expression, value: Value): string {
  return soleLiteral(side) ? quote(claim, side) : `${quote(claim, side)} (${printValue(value)})`;
}
