import { isConstant } from '../../maths/expression';
import { isBinding, type Cue, type Derivation } from './derivations';

/** Values that are listed together, as in "x = 2 or x = 3", and the equation before them. */
export interface Solutions {
  readonly values: readonly Derivation[];
  readonly source: Derivation;
  readonly cue: Cue;
}

const MOST_LISTED = 24;

export function solutionsEndingAt(last: Derivation): Solutions | null {
  const solutions = byQuadraticFormula(last) ?? listEndingAt(last);
  // In `t = 2 = f(5) = 3` no side is the solution of another.
  const isOneChain = solutions?.source.fact.link.claim === last.fact.link.claim;
  return isOneChain || solutions?.values.some(namesCase) ? null : solutions;
}

/** "n = 3: there are four ways", "undefined at x = 1" and "the sum of all such n = 41" solve nothing. */
function namesCase({ fact: { link }, prose }: Derivation): boolean {
  const after = link.claim.text.slice(link.claim.span.end, link.claim.span.end + 8);
  return (
    /^[$\\)* ]*:/.test(after) ||
    /\b(?:(?:undefined|asymptotes?|evaluated?) at|approach\w+|near|(?:sum|product|number) of all(?: \w+){0,3})\W{1,6}$/i.test(
      prose,
    )
  );
}

function listEndingAt(last: Derivation): Solutions | null {
  const values = [last];
  let { previous, cue } = last;
  while (previous && isBinding(previous.fact) && values.length < MOST_LISTED) {
    const isListed =
      cue === 'lists' || cue === 'none' || previous.fact.link.claim === values.at(-1)?.fact.link.claim;
    if (!isListed) break;
    values.push(previous);
    ({ cue, previous } = previous);
  }
  return previous && !isBinding(previous.fact) ? { values, source: previous, cue } : null;
}

/** `x = (3 ± √17)/2` solves the quadratic that stands before the formula and its coefficients. */
function byQuadraticFormula(last: Derivation): Solutions | null {
  if (last.fact.equations.length < 2) return null;
  let prose = last.prose;
  for (
    let source = last.previous, count = 0;
    source && count < MOST_LISTED;
    source = source.previous, count++
  ) {
    if (!isBinding(source.fact) && source.equation.variables.join() === last.equation.variables.join())
      return /quadratic formula/i.test(prose) && source.fact.sides.some(isConstant)
        ? { values: [last], source, cue: 'transforms' }
        : null;
    prose = source.prose + prose;
  }
  return null;
}
