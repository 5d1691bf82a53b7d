import { equationsOf, gapAt, holdsAt, type Equation, type RealPoint } from '../../maths/solve/equation';
import { solutionsOf } from '../../maths/solve/system';
import { givensOf } from '../algebra/definitions';
import { cueOf } from '../algebra/derivations';
import type { Check, Rule } from '../report/check';
import { quote, type Claim } from '../subject/claims';
import { linksWithin, type Link } from '../subject/links';
import { orderings } from '../numeric/orderings';
import { findingAt, resultOf, signalAt, type Verdict } from '../report/report';
import type { Subject } from '../subject/subject';

const rule: Rule = {
  id: 'inequality-does-not-follow',
  severity: 'error',
  summary:
    'An inequality in one unknown loses solutions of the one that it transforms, as when its sign is not turned round.',
  example: {
    problem: 'Solve -2x < 6.',
    steps: ['We have -2x < 6.', 'Dividing both sides by -2 gives x < -3.'],
  },
};

/** A claim that only bounds one unknown, such as `2 < x + 1 ≤ 7`. */
interface Bounds {
  readonly claim: Claim;
  readonly name: string;
  readonly parts: readonly { readonly link: Link; readonly equation: Equation }[];
}

const RECENT_BOUNDS = 8;

export const inequalityDoesNotFollow: Check = {
  rule,
  run(subject) {
    const all = [...givensOf(subject), ...subject.claims].map(boundsOf).filter((bounds) => bounds !== null);
    return resultOf(
      all.map((bounds, index) =>
        examine(bounds, all.slice(Math.max(0, index - RECENT_BOUNDS), index), subject),
      ),
    );
  },
};

function boundsOf(claim: Claim): Bounds | null {
  if (
    claim.isPartial ||
    claim.relations.length === 0 ||
    !claim.relations.every((relation) => relation !== '≠' && orderings[relation])
  )
    return null;
  const parts = linksWithin(claim).flatMap((link) =>
    claim.memo.derive(equationsOf, link.left, link.right).map((equation) => ({ link, equation })),
  );
  const [name, ...others] = new Set(parts.flatMap(({ equation }) => equation.variables));
  return name &&
    !parts.some(({ equation }) => equation.needsConvention) &&
    others.length === 0 &&
    parts.length === claim.relations.length
    ? { claim, name, parts }
    : null;
}

function examine(bounds: Bounds, earlier: readonly Bounds[], subject: Subject): Verdict {
  const { claim, name, parts } = bounds;
  const source = earlier.at(-1);
  const link = parts.at(-1)?.link;
  const isGiven = source !== undefined && source.claim.step < 0;
  const prose = subject.claims.slice(isGiven ? 0 : (source?.claim.index ?? 0) + 1, claim.index + 1);
  if (
    !link ||
    source?.name !== name ||
    (isGiven && (claim.step < 0 || !setsOneInequality(subject))) ||
    claim.step - source.claim.step > 1 ||
    prose.slice(0, -1).some(({ relations }) => relations.length > 0)
  )
    return null;
  const cue = cueOf(prose.map(({ lead }) => lead).join(' '));
  // "x < -2 or x > 2" is one statement, and each half alone loses solutions.
  const isHalf = /^\W{0,12}(?:\\\w+\W{0,4}){0,3}(?:or|and)\b/.test(
    claim.text.slice(claim.span.end, claim.span.end + 40),
  );
  if (isHalf || (cue !== 'transforms' && cue !== 'none') || /[=<>]/.test(claim.lead)) return null;

  // Whole numbers only, and positive ones where there are any: the unknown is often a count.
  const related = [bounds, ...earlier.filter((other) => other.name === name)];
  const edges = [source, bounds]
    .flatMap((other) => other.parts)
    .flatMap(({ equation }) => solutionsOf(equation))
    .map((point) => Math.round(point[name] ?? 0));
  const candidates = [
    ...new Set(edges.flatMap((edge) => [edge, edge + 1, edge - 1, edge + 2, edge - 2, 1])),
  ].map((value) => ({ [name]: value }));
  const lostFrom = (from: Bounds): RealPoint | undefined => {
    const allowed = candidates.filter((point) => admits(from, point));
    const positive = allowed.filter((point) => (point[name] ?? 0) > 0);
    return (positive.length > 0 ? positive : allowed).find((point) => admits(bounds, point) === false);
  };
  const lost = lostFrom(source);
  if (!lost)
    return signalAt(link, 'verified-algebra', `${quote(claim)} follows from the inequality before it.`);
  const isRuledOut = related
    .slice(1, -1)
    .some(
      (other) =>
        admits(other, lost) === false &&
        candidates.some((point) => admits(other, point) && admits(source, point)),
    );
  const message = `${quote(claim)} does not follow from ${quote(source.claim)}: ${name} = ${lost[name] ?? ''} satisfies the earlier inequality but not this one.`;
  if (isRuledOut || cue === 'none') return signalAt(link, 'unsupported-equation', message);
  return {
    ...findingAt(
      link,
      rule,
      message,
      'Derive it again. Multiplying or dividing by a negative number turns the sign round.',
    ),
    span: claim.span,
  };
}

/** Any other condition of a problem could narrow the solutions. */
function setsOneInequality(subject: Subject): boolean {
  return (
    givensOf(subject).length === 1 &&
    subject.problemMaths.unread === 0 &&
    /^solve\b/i.test(subject.problem?.text ?? '')
  );
}

/** Null where a side has no value. */
function admits({ parts }: Bounds, point: RealPoint): boolean | null {
  const orders = parts.map(({ equation }) =>
    holdsAt(equation, point, 1e-9) ? 0 : Math.sign(gapAt(equation, point)),
  );
  return orders.some(Number.isNaN)
    ? null
    : parts.every(({ link }, index) => orderings[link.relation]?.includes(orders[index] ?? NaN));
}
