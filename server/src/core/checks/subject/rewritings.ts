import { isConstant, isPlainNumber } from '../../maths/expression';
import { quote, type Claim } from './claims';

/** How many claims may stand between an expression and its next form, as the parts that the prose names. */
const MOST_ASIDES = 3;
const LONGEST_PROSE = 200;
const LONGEST_ANNOUNCEMENT = 80;

const opensMaths = String.raw`(?:[\s$\\(&]|\\left)*$`;
const setsApart = new RegExp(String.raw`(?:^|\n|:|\\\[|\$\$|=)${opensMaths}`);
const presents = new RegExp(
  String.raw`\b(?:we (?:get|have|obtain)|gives(?: us)?|becomes|(?:simplifie[sd]|equivalent|reduces) to)${opensMaths}`,
  'i',
);
const endsSentence = /^(?:[\s$)\]]|\\[)\]]|\\right)*(?:\.|$|, which\b)/;

const rewrites =
  /simplif\w+|becomes|reduces|equivalent to|rewrit\w+|combin\w+|expand\w*|distribut\w+|factor(?:s|ed|ing)\b|(?:calculat|evaluat|comput)\w+ each/i;
const namesPart =
  /numerator|denominator|inside|under|(?<!each )\bterm\b|\bpart\b|side|exponent|first|second|third|last|\b(?:by|and|of|from|with|out|for|in|if|since|across|simplify(?: the \w+)?)[^\w:]{0,8}$|\b(?:by|and|of|from|with|out|for|in):\W{0,8}$/i;
/** Words that leave no doubt that all of the expression is meant. */
const speaksOfWhole =
  /\b(?:this|which|it|that|expression) (?:can be |is |further |then |now )*(?:simplifie[sd]|becomes|equivalent|reduces|rewritten)|like terms|\b(?:simplifying|expanding)(?: further| this(?: product| expression)?)?(?:, we|:| gives)|combine and simplify|each term:/i;

/** Whether a claim stands on its own, and is not one that a sentence mentions in passing. */
export function isSetApart({ lead }: Claim): boolean {
  return setsApart.test(lead.slice(-40));
}

/** "… 2(x + 1) + 3. This simplifies to 2x + 5": the claim whose last side this one opens by rewriting. */
export function rewrittenBy(claim: Claim, claims: readonly Claim[]): Claim | null {
  if (!rewrites.test(claim.lead.slice(-LONGEST_ANNOUNCEMENT))) return null;
  const [right] = claim.sides;
  const announcement = lastSentence(claim.lead);
  const isNewForm = claim.relations.length === 0 || (isOfWhole(claim) && isChain(claim));
  if (!right || claim.label || claim.continues || !isNewForm) return null;
  if (announcement.length > LONGEST_ANNOUNCEMENT || !rewrites.test(announcement)) return null;
  const leftClaim = namesPart.test(announcement) ? null : workedOn(claim, claims);
  const left = leftClaim?.sides.at(-1);
  if (!leftClaim || !left || isPlainNumber(left) || left.kind === 'variable') return null;
  if (quote(leftClaim, left).includes(quote(claim, right))) return null;
  // Numbers alone are too often a side calculation, so they must follow at once.
  const isDirect = claim.index - leftClaim.index === 1 && claim.lead.length < LONGEST_ANNOUNCEMENT;
  if (isConstant(left) && !(isDirect && isSetApart(leftClaim) && claim.relations.length === 0)) return null;
  return leftClaim;
}

export function isOfWhole({ lead }: Claim): boolean {
  return speaksOfWhole.test(lastSentence(lead));
}

function workedOn(claim: Claim, claims: readonly Claim[]): Claim | null {
  let prose = claim.lead;
  for (const earlier of claims.slice(Math.max(0, claim.index - 1 - MOST_ASIDES), claim.index).reverse()) {
    if (
      prose.length > LONGEST_PROSE ||
      /[=≈<>]|\\(?:approx|[lg]e|frac|sqrt|c?dots|sum|int)|\d\s*[-+*/×]/.test(prose)
    )
      return null;
    const isPresented =
      presents.test(earlier.lead) && endsSentence.test(earlier.text.slice(earlier.span.end));
    const isArithmetic =
      earlier.relations.length > 0 && !earlier.continues && earlier.sides.every(isConstant);
    if ((isSetApart(earlier) || isPresented) && !isArithmetic) {
      const isExpression = (earlier.relations.length === 0 || earlier.continues) && !earlier.isPartial;
      return isExpression ? earlier : null;
    }
    prose = earlier.lead + prose;
  }
  return null;
}

/** One form after another, unlike an equation, which has two sides. */
function isChain({ sides, relations }: Claim): boolean {
  return relations.every((relation) => relation === '=') && !sides.some(isConstant);
}

function lastSentence(prose: string): string {
  return prose.split(/[.?!]\s+(?=[A-Z])/).at(-1) ?? '';
}
