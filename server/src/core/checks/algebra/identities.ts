// Tells a rewriting, which must hold for every value, from an equation, which need not.
import type { Scope } from '../../maths/compute/evaluate';
import { compareAtPoints } from '../../maths/compute/identity';
import { partialResultsOf } from '../../maths/compute/partials';
import { hasCall, hasPart, isConstant, partsOf, variablesOf, type Expression } from '../../maths/expression';
import type { RealPoint } from '../../maths/solve/equation';
import { solutionsOf } from '../../maths/solve/system';
import { textAt } from '../../text/span';
import { quote } from '../subject/claims';
import { isOfWhole } from '../subject/rewritings';
import type { Subject } from '../subject/subject';
import { cueOf } from './derivations';
import { showIdentity, type Fact } from './facts';
import { growAlike, looksFactorised, looksRegrouped } from './shapes';
import { equationText, unsigned } from './wording';

const announcesIdentity =
  /expand|factor(?:s|ed|ing|i[sz]\w+)?\b|simplif|rewrit|distribut|identity|(?:written|expressed) as|combin|cancel/i;
const announcesEquation = /both sides|equation|solv|\bset|equat|substitut|plug/i;
const setsCondition =
  /\bset\w* [^.]*equal|equating|\bequation (?:becomes|simplifies)|simplif\w+ (?:the|this) equation|\bgiven that\W*$/i;
const asksForRewriting = /^(?:expand|factor(?:i[sz]e)?)\b[^=]{0,200}$/i;
const ONLY_REWRITES =
  /^[^a-z\d]*(?:now,? |then,? )?(?:simplif|expand|combin|distribut|factor|collect|group|rearrang|this (?:simplifies|gives|becomes))[a-z ,]*:[^a-z\d]*$/i;
const NAMES_A_PART = /expression|\bterm\b|(?:left|right)(?:.hand)? side|numerator|denominator/i;
const recallsIdentity =
  /\b(?:not(?:e|ice)|observe|recall)(?: that)?\W*$|decompos|partial fraction|\bcan (?:write|express|split)\b/i;

/** Whether the words or the form present it as true for every value. */
export function isMeantAsIdentity(
  fact: Fact,
  previous: Fact | undefined,
  subject: Subject,
  isInChain: boolean,
  isNearMiss: boolean,
): boolean {
  const { link, sides, scope } = fact;
  const { left, claim } = link;
  const lead = claim.lead.slice(-120);
  if (left.kind === 'call' && left.operands.every((operand) => operand.kind === 'variable')) return false;
  if (link.kind === 'restated') return isNearMiss || announcesIdentity.test(lead) || growAlike(sides, scope);
  // "r = |h + c| = |h - c|" gives r two values, since a rewriting would change more than a sign.
  if (isInChain)
    return (
      unsigned(quote(link.leftClaim, left)) !== unsigned(quote(claim, link.right)) || claim.sides.length < 3
    );
  if (setsCondition.test(lead)) return false;
  if (looksFactorised(sides, scope) || claim.isVerbal || link.kind === 'rewritten') return true;
  if (transformsEquation(fact, previous)) return false;
  // `a = b = 0` may set two expressions to one value.
  const isOpening = claim.sides.length > 2 && !claim.sides.some(isConstant);
  return (
    isOpening ||
    (isNearMiss && (fact.equations.length > 0 || !announcesEquation.test(lead))) ||
    hasCall(sides[0]) ||
    asksForRewriting.test(subject.problem?.text ?? '') ||
    (announcesIdentity.test(lead) && !announcesEquation.test(lead)) ||
    (recallsIdentity.test(lead) && looksRegrouped(sides, scope)) ||
    neverHolds(fact, scope)
  );
}

export function insistsOnIdentity({ link, sides, scope }: Fact): boolean {
  const lead = link.claim.lead.slice(-120);
  const isAnnounced = recallsIdentity.test(lead) || /rewrit|identity|factor/i.test(lead);
  return isAnnounced && !announcesEquation.test(lead) && !/\bside\b/.test(lead) && growAlike(sides, scope);
}

/** After an equation, "simplifying, we get" gives the next one, unless it takes up a part of the first. */
function transformsEquation({ link, sides }: Fact, previous: Fact | undefined): boolean {
  const { claim } = link;
  const lead = claim.lead.slice(-120);
  const namesOf = (both: Fact['sides']): string => [...new Set(both.flatMap(variablesOf))].sort().join();
  const keepsLeft =
    previous && quote(previous.link.leftClaim, previous.link.left) === quote(claim, link.left);
  if (keepsLeft && !previous.isIdentity && /right(?:.hand)? side/.test(lead)) return true;
  return (
    claim.sides.length === 2 &&
    previous?.isIdentity === false &&
    claim.step - previous.link.claim.step <= 2 &&
    !NAMES_A_PART.test(lead) &&
    ['transforms', 'none'].includes(cueOf(lead)) &&
    !previous.sides.some((side) => side.kind === 'variable') &&
    namesOf(previous.sides) === namesOf(sides) &&
    !equationText(previous).replaceAll(' ', '').includes(quote(claim, link.left).replaceAll(' ', ''))
  );
}

/** Whether the right side is a new form of all of the left one, and of nothing else. */
export function isOfLeftSide({ link, sides, scope }: Fact, isNearMiss: boolean): boolean {
  const { kind, claim, leftClaim, left, right } = link;
  if (kind === 'rewritten') return (isNearMiss || isOfWhole(claim)) && !takesPart(sides, scope);
  // "x, x + d = 5d, 6d" equates two lists, and "y/4 or x = ..." ends one claim and opens another.
  const isInList =
    /\w, $/.test(leftClaim.text.slice(left.span.start - 3, left.span.start)) &&
    /^, ?\d/.test(claim.text.slice(right.span.end, right.span.end + 3));
  if (isInList || (hasWords(left) && !hasWords(right))) return false;
  // "a - b = a = 3, less b" works out one part first.
  if (
    right !== claim.sides.at(-1) &&
    !/[$\\]/.test(claim.lead.slice(-12) + textAt(claim.text, claim.span)) &&
    takesPart(sides, scope)
  )
    return false;
  // "Multiply it by x^2: =" and "Second, 12(y + 6)^3: =" go on from what their words name.
  const isIntroduced = kind === 'continued' && claim.lead.includes(':') && !ONLY_REWRITES.test(claim.lead);
  return !isIntroduced || isNearMiss;
}

function hasWords(side: Expression): boolean {
  return hasPart(side, ({ kind }) => kind === 'quantity');
}

/** Two sides that differ only in their small terms, and that no value makes equal, are not an equation to solve. */
function neverHolds({ sides, equations: [equation] }: Fact, scope: Scope): boolean {
  const isWorked = partsOf(sides[0]).length > partsOf(sides[1]).length;
  return isWorked && !!equation && growAlike(sides, scope) && solutionsOf(equation).every(isFarOut);
}

/** Sides that grow alike come as close as one likes, far out. */
export function isFarOut(point: RealPoint): boolean {
  return Object.values(point).some((value) => Math.abs(value) > 1e4);
}

/** Whether the new form is that of a part only, which the trace may be working out first. */
function takesPart([whole, form]: Fact['sides'], scope: Scope): boolean {
  return partialResultsOf(whole).some(
    (part) => !isConstant(part) && showIdentity(compareAtPoints(part, form, scope)),
  );
}
