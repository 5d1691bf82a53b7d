import { isConstant, isPlainNumber, soleLiteral, withoutUnit, type Expression } from '../maths/expression';
import { plainMaths } from '../maths/print';
import type { Relation, Statement, WrittenMaths } from '../maths/read/statements';
import { textAt, type Span } from '../text/span';

/** A statement where it stands in a trace. */
export interface Claim extends Statement {
  /** -1 in the problem. */
  readonly step: number;
  /** The whole text of its step, which its spans index. */
  readonly text: string;
  /** Its position among the trace's claims. */
  readonly index: number;
  /** The prose between the claim before it and this one. */
  readonly lead: string;
}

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

const LONGEST_LEAD = 300;
const LONGEST_REWRITING_LEAD = 80;

export function claimsOf(
  steps: readonly { text: string }[],
  maths: readonly WrittenMaths[],
  firstStep = 0,
): Claim[] {
  const claims: Claim[] = [];
  let lead = '';
  steps.forEach(({ text }, step) => {
    let position = 0;
    for (const statement of maths[step]?.statements ?? []) {
      if (isMention(statement)) continue;
      lead = (lead + text.slice(position, statement.span.start)).slice(-LONGEST_LEAD);
      claims.push({ ...statement, step: firstStep + step, text, index: claims.length, lead });
      lead = '';
      position = statement.span.end;
    }
    lead = `${lead}${text.slice(position)}\n`.slice(-LONGEST_LEAD);
  });
  return claims;
}

export function linksOf(claims: readonly Claim[]): Link[] {
  return claims.flatMap((claim) => {
    const written = claim.relations.map((relation, index): Link => {
      const [left, right] = claim.sides.slice(index) as [Expression, Expression];
      return { left, relation, right, leftClaim: claim, claim, kind: 'written' };
    });
    const previous = claims[claim.index - 1];
    const across = previous && linkAcross(previous, claim);
    return across ? [across, ...written] : written;
  });
}

/** What to underline: both sides where they share a step, else the right one. */
export function spanOf({ left, right, leftClaim, claim }: Link): Span {
  const isNear = leftClaim.step === claim.step && right.span.start - left.span.end < 40;
  return { start: (isNear ? left : right).span.start, end: withoutUnit(right).span.end };
}

export function quote(claim: Claim, part: { readonly span: Span } = claim): string {
  return plainMaths(textAt(claim.text, part.span));
}

/** Another relation or calculation between two claims may be what the second goes on from. */
const hidesMaths = /[=≈<>]|\\(?:approx|[lg]e|frac|sqrt|c?dots|sum|int)|\d\s*[-+*/×]/;
const startsAnew =
  /\b(?:or|and|if|for|case|when|let|other|another|second|similarly|also|then|after|next|new|only|valid|plug|try|maybe|suppose)\b|(?<![_{\d])\d|^[\s$\\)\]]*[,;]|\\quad/i;
/** The lead of a claim that is set apart, not one that a sentence mentions in passing. */
const setsApart = /(?:^|\n|:|\\\[|\$\$|=)[\s$\\(&]*$/;

const opensLine = /(?:\n|\$|\\[[(])[\s&]*(?:=|≈|\\approx)[^=]*$/;
const rewrites =
  /simplif\w+|becomes|reduces|equivalent to|rewrit\w+|combin\w+|expand\w*|distribut\w+|factor(?:s|ed|ing)\b/i;
const namesPart =
  /numerator|denominator|inside|under|\bterm\b|\bpart\b|side|exponent|first|second|third|last|\b(?:by|and|of|from|with|out|for|in|if|since)\W{0,8}$/i;

function linkAcross(leftClaim: Claim, claim: Claim): Link | null {
  const left = leftClaim.sides.at(-1);
  const isEquality = leftClaim.relations.every((relation) => relation === '=' || relation === '≈');
  if (
    !left ||
    !isEquality ||
    leftClaim.isPartial ||
    hidesMaths.test(claim.lead.replace(/(?:=|≈|\\approx)[^=]*$/, ''))
  )
    return null;
  const relation = /(?:≈|\\approx)[^=]*$/.test(claim.lead) ? '≈' : '=';
  const [first, second] = claim.sides;
  if (claim.continues && first) {
    const isNext =
      !/[a-z]{3}/i.test(claim.lead.replace(/\\[a-z]+/g, '')) ||
      (!soleLiteral(left) && setsApart.test(leftClaim.lead) && opensLine.test(claim.lead));
    return isNext ? { left, relation, right: first, leftClaim, claim, kind: 'continued' } : null;
  }

  const isWhole = (leftClaim.relations.length === 0 && setsApart.test(leftClaim.lead)) || leftClaim.continues;
  if (
    first &&
    isWhole &&
    claim.relations.length === 0 &&
    !claim.label &&
    claim.lead.length < LONGEST_REWRITING_LEAD &&
    rewrites.test(claim.lead) &&
    !namesPart.test(claim.lead)
  ) {
    return isPlainNumber(left) || left.kind === 'variable'
      ? null
      : { left, relation, right: first, leftClaim, claim, kind: 'rewritten' };
  }

  const right = claim.label ? first : second;
  const isRestated = nameOf(claim) !== null && nameOf(claim) === nameOf(leftClaim);
  const prose = claim.label ? claim.lead.slice(0, -claim.label.length - 3) : claim.lead;
  if (
    !right ||
    !isRestated ||
    (isPlainNumber(left) && !/simplif/i.test(prose)) ||
    !isConstant(left) ||
    !isConstant(right) ||
    prose.length > LONGEST_REWRITING_LEAD ||
    startsAnew.test(prose)
  )
    return null;
  const restated = claim.label ? relation : claim.relations[0];
  return restated === '=' || restated === '≈'
    ? { left, relation: restated, right, leftClaim, claim, kind: 'restated' }
    : null;
}

/** A lone `$x$` or `$3$` is a word of its sentence. */
function isMention({ sides, label, continues }: Statement): boolean {
  return (
    !label &&
    !continues &&
    sides.length === 1 &&
    sides.every((side) => side.kind === 'variable' || side.kind === 'literal')
  );
}

/** What a claim gives a value to: its label, or a first side that is not a constant. */
function nameOf(claim: Claim): string | null {
  const [first, second] = claim.sides;
  return (
    claim.label ??
    (first && second && !isConstant(first) ? textAt(claim.text, first.span).replace(/\s/g, '') : null)
  );
}
