import { isConstant, type Expression } from '../../maths/expression';
import { gapAt, type RealPoint } from '../../maths/solve/equation';
import { solutionsOf } from '../../maths/solve/system';
import { admits, boundsOf, pointsNear, type Bounds } from '../algebra/bounds';
import { givensOf } from '../subject/definitions';
import { cueOf, takesUp, type Cue } from '../algebra/derivations';
import { followsDash } from '../readings/notation';
import type { Check, Rule } from '../report/check';
import { findingAt, resultOf, signalAt, type Verdict } from '../report/report';
import { quote, type Claim } from '../subject/claims';
import type { Subject } from '../subject/subject';

const rule: Rule = {
  id: 'inequality-does-not-follow',
  title: 'Rearranges an inequality wrongly',
  severity: 'error',
  summary:
    'An inequality in one unknown has other solutions than the one that it transforms, as when its sign is not turned round.',
  example: {
    problem: 'Solve -2x < 6.',
    steps: ['We have -2x < 6.', 'Dividing both sides by -2 gives x < -3.'],
  },
};

const RECENT_BOUNDS = 8;
const ESTIMATES_OR_SPLITS =
  /approx|roughly|integer|round|squar|root|\blog|first|second|left|right|each|part/i;
const SEPARATES_ITEMS = /[,;]|quad|\n *(?:[-*•]|\d+[.)])/;
const OPENS_LIST = /inequalities|conditions|constraints|system|following/i;

export const inequalityDoesNotFollow: Check = {
  rule,
  run(subject) {
    const all = [...givensOf(subject), ...subject.claims].map(boundsOf).filter((bounds) => bounds !== null);
    return resultOf(
      all.map((bounds, index) =>
        examine(bounds, all.slice(Math.max(0, index - RECENT_BOUNDS), index), all[index + 1], subject),
      ),
    );
  },
};

function examine(
  bounds: Bounds,
  earlier: readonly Bounds[],
  next: Bounds | undefined,
  subject: Subject,
): Verdict {
  const { claim, name, parts } = bounds;
  const source = earlier.at(-1);
  const link = parts.at(-1)?.link;
  const cue = source?.name === name ? cueBetween(source.claim, claim, name, subject) : null;
  if (!link || !source || (cue !== 'transforms' && cue !== 'none')) return null;

  const points = pointsNear(source, bounds);
  const isPositive = (point: RealPoint): boolean => (point[name] ?? 0) > 0;
  const areAlike = (a: Bounds, b: Bounds): boolean =>
    points.every((point) => admits(a, point) === admits(b, point));
  const others = earlier.slice(0, -1).filter((other) => other.name === name);
  const allowed = points.filter((point) => admits(source, point));
  // Positive ones where there are any.
  const lost = (allowed.some(isPositive) ? allowed.filter(isPositive) : allowed).find(
    (point) => admits(bounds, point) === false,
  );
  const gained =
    cue === 'transforms' && keepsSolutions(source, bounds) && !others.some((other) => areAlike(other, bounds))
      ? points.find((point) => isPositive(point) && admits(source, point) === false && admits(bounds, point))
      : undefined;
  const [to, from] = [quote(claim), quote(source.claim)];
  if (!lost && !gained)
    return signalAt(link, 'verified-algebra', `${to} follows from the inequality before it.`);
  const message = lost
    ? `${to} does not follow from ${from}: ${name} = ${lost[name] ?? ''} satisfies the earlier inequality but not this one.`
    : `${to} is not the same as ${from}: ${name} = ${gained?.[name] ?? ''} satisfies this inequality but not the earlier one.`;
  const isRuledOut =
    lost &&
    others.some((other) => admits(other, lost) === false && allowed.some((point) => admits(other, point)));
  const isMadeGood = next?.name === name && areAlike(next, source);
  const mayBeSigned = [source, bounds].some(({ parts: [first] }) => first && followsDash(first.link));
  if (isRuledOut || isMadeGood || mayBeSigned || (cue === 'none' && !isNextLine(source.claim, claim)))
    return signalAt(link, 'unsupported-equation', message);
  const advice = 'Derive it again. Multiplying or dividing by a negative number turns the sign round.';
  return { ...findingAt(link, rule, message, advice), span: claim.span };
}

/** Null where other maths, or a condition, stands between the two. */
function cueBetween(source: Claim, claim: Claim, name: string, subject: Subject): Cue | null {
  const isGiven = source.step < 0;
  if (claim.step - source.step > 1 || (isGiven && (claim.step < 0 || !setsOneInequality(subject))))
    return null;
  const since = subject.claims.slice(isGiven ? 0 : source.index + 1, claim.index + 1);
  const hidesMaths =
    since.slice(0, -1).some(({ relations }) => relations.length > 0) ||
    /[=<>∈]|\\in\b/.test(claim.lead.replaceAll('=>', ''));
  // "x < -2 or x > 2" is one statement, and each half alone loses solutions.
  const isHalf = /^\W{0,12}(?:\\\w+\W{0,4}){0,3}(?:or|and)\b/.test(
    claim.text.slice(claim.span.end, claim.span.end + 40),
  );
  // "For x < 1, it simplifies to" opens a case, and "d, which is negative" narrows one.
  const isCase =
    (/\b(?:for|if|when)\W{1,5}$/i.test(source.lead) && /\bit\b/.test(claim.lead)) ||
    [...claim.lead.matchAll(/(\p{L})\W{1,8}(?:which )?is (?:a )?negative/gu)].some(
      ([, letter]) => letter === name,
    );
  return hidesMaths ||
    isHalf ||
    isCase ||
    takesUp(claim.lead) ||
    /\binequalities\b/.test(claim.lead.slice(-40))
    ? null
    : cueOf(since.map(({ lead }) => lead).join(' '));
}

/** Solving and factoring keep the solutions, unlike an estimate, clearing a denominator or taking one half of a chain. */
function keepsSolutions(source: Bounds, { claim, parts }: Bounds): boolean {
  return (
    parts.length === source.parts.length &&
    parts.every(({ equation }) => !equation.isRounded) &&
    !ESTIMATES_OR_SPLITS.test(claim.lead) &&
    source.parts.every(
      ({ equation }) =>
        (solutionsOf(equation).length === 1 || /factor/i.test(claim.lead)) &&
        Number.isFinite(gapAt(equation, { [source.name]: 0 })),
    )
  );
}

/** With no words between them, a line goes on from the one before if it has moved its terms across. */
function isNextLine(source: Claim, claim: Claim): boolean {
  const hasTerms = (side: Expression): boolean =>
    side.kind === 'sum' && side.terms.length > 1 && !isConstant(side);
  return (
    !SEPARATES_ITEMS.test(claim.lead) &&
    !OPENS_LIST.test(source.lead) &&
    claim.sides.length === source.sides.length &&
    source.sides.some(hasTerms) &&
    !claim.sides.some(hasTerms)
  );
}

/** Any other condition of a problem could narrow the solutions. */
function setsOneInequality(subject: Subject): boolean {
  return (
    givensOf(subject).length === 1 &&
    subject.problemMaths.unread === 0 &&
    /^solve\b/i.test(subject.problem?.text ?? '')
  );
}
