// "Area = 2(x + 1) + 3x", and then "Area = 5x + 2": one name is given the same value in a new form.
import { isConstant, variablesOf } from '../../maths/expression';
import { quote, type Claim } from '../subject/claims';
import type { Link } from '../subject/links';
import { cueOf } from './derivations';
import { isUnworked } from './shapes';

const LONGEST_PROSE = 100;
const REWRITES = /simplif|expand|combin|distribut|factor|collect/i;
const CHANGES = /[=≈<>\d]|both sides|\b(?:or|and|then|new)\b/i;
const LISTS = /equations|system|curves|lines|cases|functions|formulas|following|options/i;

export function restatementsIn(claims: readonly Claim[]): Link[] {
  return claims.flatMap((claim): Link | [] => {
    const leftClaim = claims[claim.index - 1];
    const right = claim.sides[claim.label ? 0 : 1];
    const left = leftClaim?.sides.at(-1);
    if (!leftClaim || !left || !right || isConstant(right) || !goesOn(leftClaim, claim)) return [];
    return variablesOf(left).join() === variablesOf(right).join() && isUnworked(left)
      ? { left, relation: '=', right, leftClaim, claim, kind: 'restated' }
      : [];
  });
}

function goesOn(earlier: Claim, later: Claim): boolean {
  const name = nameOf(later);
  if (name === null || later.lead.length > LONGEST_PROSE || name !== nameOf(earlier)) return false;
  const prose = later.label
    ? later.lead.slice(0, later.lead.toLowerCase().lastIndexOf(later.label.split(' ')[0] ?? ''))
    : later.lead;
  const bare = prose.replace(/\\text\{$|^\W*(?:step )?\d+[.):]/gim, '');
  if (CHANGES.test(bare)) return false;
  return (
    REWRITES.test(bare) ||
    (cueOf(bare) === 'none' && !/quad|\n *[-*]/.test(bare) && !LISTS.test(earlier.lead.slice(-80)))
  );
}

function nameOf(claim: Claim): string | null {
  const [head, value] = claim.sides;
  if (claim.isPartial || claim.relations.some((relation) => relation !== '=')) return null;
  const isName = value !== undefined && (head?.kind === 'variable' || head?.kind === 'call');
  return claim.label ?? (isName ? quote(claim, head) : null);
}
