import {
  isConstant,
  isPlainNumber,
  literalsOf,
  soleLiteral,
  withoutUnit,
  type Expression,
} from '../../maths/expression';
import type { Relation } from '../../maths/read/statements';
import { textAt, type Span } from '../../text/span';
import type { Claim } from './claims';
import { isSetApart, rewrittenBy } from './rewritings';

/** Two sides that the trace relates. They may stand in different statements, even in different steps. */
export interface Link {
  readonly left: Expression;
  readonly relation: Relation;
  readonly right: Expression;
  readonly leftClaim: Claim;
  /** Where the right side stands. */
  readonly claim: Claim;
  /** `continued`: a later line opens with `=`. `restated`: "cost = 3 * 4. cost = 12." `rewritten`: "this simplifies to". */
  readonly kind: 'written' | 'continued' | 'restated' | 'rewritten';
}

const LONGEST_HEAD = 200;
const LONGEST_REWRITING_LEAD = 80;

export function linksOf(claims: readonly Claim[]): Link[] {
  const links: Link[] = [];
  for (const claim of claims) {
    const previous = claim.index > 0 ? claims[claim.index - 1] : undefined;
    const across = previous && (linkAcross(previous, claim) ?? rewritingAt(claim, claims));
    if (across) links.push(across);
    for (const link of linksWithin(claim)) links.push(link);
  }
  return links;
}

export function linksWithin(claim: Claim): Link[] {
  const { sides, relations } = claim;
  return relations.map((relation, index) => ({
    left: sides[index] as Expression,
    relation,
    right: sides[index + 1] as Expression,
    leftClaim: claim,
    claim,
    kind: 'written',
  }));
}

/** What to underline: both sides where they share a step, else the right one. */
export function spanOf({ left, right, leftClaim, claim }: Link): Span {
  const isNear = leftClaim.step === claim.step && right.span.start - left.span.end < 40;
  return { start: (isNear ? left : right).span.start, end: withoutUnit(right).span.end };
}

const ROUNDS_WHOLE_DIGITS =
  /nearest (?:ten|hundred|thousand|million)\b|significant (?:fig|dig)|sig\.? fig|\bs\.f\./i;

/** Whether its relation or its words say that it is an estimate. */
export function isApproximate(link: Link): boolean {
  const { relation, right, claim } = link;
  const { end } = spanOf(link);
  const around = claim.lead.slice(-30) + claim.text.slice(end, end + 20);
  return (
    relation === '≈' ||
    /approx|\babout\b|roughly|\baround\b|estimat|or so\b/i.test(around) ||
    ROUNDS_WHOLE_DIGITS.test(claim.lead.slice(-40) + claim.text.slice(end, end + 40)) ||
    /\de\+?\d/.test(textAt(claim.text, right.span))
  );
}

/** Another relation or calculation between two claims may be what the second goes on from. */
const hidesMaths = /[=≈<>]|\\(?:approx|[lg]e|frac|sqrt|c?dots|sum|int)|\d\s*[-+*/×]/;
const startsAnew =
  /\b(?:or|and|if|for|case|when|let|other|another|second|similarly|also|then|after|next|new|only|valid|plug|try|maybe|suppose|solutions?|roots?|test\w*|exclud\w+|versus|but|however|know|given|not)\b|(?<![_{\d])\d|^[\s$\\)\]]*[,;]|\\quad/i;
const GOES_ON = /^[\s&]*(?:[<>≤≥≠≡]|\\(?:[lgn]e|equiv))/;
/** What a line of LaTeX gives a value to, up to its first `=`. */
const HEAD = /(?:\\[[(]|\$\$)\s*((?:(?!\\[[\]()])[^=$\n]){1,80})=(?:(?!\\[[\]()]|\\quad)[^$,])*$/;
const opensLine = /(?:\n|\$|\\[[(])[\s&]*(?:=|≈|\\approx)[^=]*$/;

function rewritingAt(claim: Claim, claims: readonly Claim[]): Link | null {
  const leftClaim = rewrittenBy(claim, claims);
  const left = leftClaim?.sides.at(-1);
  const right = claim.sides[0];
  return leftClaim && left && right
    ? { left, relation: '=', right, leftClaim, claim, kind: 'rewritten' }
    : null;
}

function linkAcross(leftClaim: Claim, claim: Claim): Link | null {
  const name = nameOf(claim);
  const isRestated =
    name !== null && (name === nameOf(leftClaim) || (headOf(claim) ?? name) === headOf(leftClaim));
  if (!claim.continues && !isRestated) return null;
  const left = leftClaim.sides.at(-1);
  const isEquality = leftClaim.relations.every((relation) => relation === '=' || relation === '≈');
  if (
    !left ||
    !isEquality ||
    GOES_ON.test(leftClaim.text.slice(leftClaim.span.end, leftClaim.span.end + 12)) ||
    hidesMaths.test(claim.lead.replace(/(?:=|≈|\\approx)[^=]*$/, ''))
  )
    return null;
  const relation = /(?:≈|\\approx)[^=]*$/.test(claim.lead) ? '≈' : '=';
  const [first, second] = claim.sides;
  if (claim.continues && first) {
    const isNext =
      !(soleLiteral(left) ? /[a-z]{3}|:/i : /[a-z]{3}/i).test(claim.lead.replace(/\\[a-z]+/g, '')) ||
      (!soleLiteral(left) && isSetApart(leftClaim) && opensLine.test(claim.lead));
    // In "Multiply by $\frac{2}{3}$:" the formula is a word of the instruction.
    const isMention =
      leftClaim.sides.length === 1 && isPlainNumber(left) && /^(?:\$|\s*\\\))[:,]/.test(claim.lead);
    // "L: ≈ (3, 4)" gives its value to the label.
    const isLabelled = /\w: ?[=≈] ?$/.test(claim.lead) && (left.kind === 'list' || isPlainNumber(left));
    return isNext && !isMention && !isLabelled
      ? { left, relation, right: first, leftClaim, claim, kind: 'continued' }
      : null;
  }

  const isNamedBefore = claim.label !== null || headOf(claim) !== null;
  const right = isNamedBefore ? first : second;
  const prose = isNamedBefore
    ? claim.lead
        .replace(HEAD, '')
        .slice(0, claim.label && !headOf(claim) ? -claim.label.length - 3 : undefined)
    : claim.lead;
  if (
    !right ||
    (isPlainNumber(left) && !/simplif/i.test(prose)) ||
    // A list, a range and a chain that has been worked down are finished, so the name is being given another.
    left.kind === 'list' ||
    isRange(textAt(leftClaim.text, left.span)) ||
    leftClaim.sides.slice(1, -1).some(soleLiteral) ||
    (leftClaim.sides.length > 2 && literalsOf(right).length > literalsOf(left).length) ||
    !isConstant(left) ||
    !isConstant(right) ||
    prose.length > LONGEST_REWRITING_LEAD ||
    startsAnew.test(prose)
  )
    return null;
  const restated = isNamedBefore ? relation : claim.relations[0];
  return restated === '=' || restated === '≈'
    ? { left, relation: restated, right, leftClaim, claim, kind: 'restated' }
    : null;
}

function isRange(text: string): boolean {
  const [, from, to] = /^(\d+)-(\d+)$/.exec(text) ?? [];
  return Number(from) < Number(to);
}

/** What a claim gives a value to: its label, or a first side that is not a constant. */
function nameOf(claim: Claim): string | null {
  const [first, second] = claim.sides;
  return (
    claim.label ??
    headOf(claim) ??
    (first && second && !isConstant(first) ? textAt(claim.text, first.span).replace(/\s/g, '') : null)
  );
}

/** The start of a claim's line, where the reader could not take it for a side: `\text{Area}_1` or `P(\text{red})`. */
function headOf({ text, span, label, isPartial }: Claim): string | null {
  const before =
    label !== null || isPartial ? text.slice(Math.max(0, span.start - LONGEST_HEAD), span.start) : '';
  const head = HEAD.exec(before)?.[1]?.replace(/\s/g, '');
  // The `=` of `P(X = 3)` gives no value.
  return head && head.split('(').length === head.split(')').length ? head : null;
}
