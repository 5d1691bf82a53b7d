import { evaluate } from '../../maths/compute/evaluate';
import { agreeWhenRounded, areEqual } from '../../maths/compute/rounding';
import { sameValue, toReal } from '../../maths/compute/value';
import { soleLiteral } from '../../maths/expression';
import { valueText } from '../../maths/print';
import { restate } from '../../maths/rewrite';
import { holdsAt } from '../../maths/solve/equation';
import { solveLinear } from '../../maths/solve/linear';
import { solutionsOf } from '../../maths/solve/system';
import { functionsOf, valuesOf } from '../algebra/definitions';
import { derivationsOf, isBinding, type Cue, type Derivation } from '../algebra/derivations';
import { isSupported } from '../algebra/support';
import { equationText, pointText, tidy } from '../algebra/wording';
import type { Check, Rule } from '../check';
import { findingAt, resultOf, signalAt, type Verdict } from '../report';
import type { Subject } from '../subject';

const rule: Rule = {
  id: 'false-solution',
  severity: 'error',
  summary: 'A value that is given as the solution of an equation or a system does not solve it.',
  example: {
    problem: 'Solve 16 + x = 27.',
    steps: ['The equation is 16 + x = 27.', 'Solving for x gives x = 8.'],
  },
};

export const falseSolution: Check = {
  rule,
  run(subject) {
    const verdicts = derivationsOf(subject).map((derivation) => examine(derivation, subject));
    const isProved = verdicts.some((verdict) => verdict !== null && 'rule' in verdict);
    return resultOf([...verdicts, isProved ? null : examineGivenSystem(subject)]);
  },
};

/** Values that are listed together, as in "x = 2 or x = 3", and the equation before them. */
interface Solutions {
  readonly values: readonly Derivation[];
  readonly source: Derivation;
  readonly cue: Cue;
}

const MOST_LISTED = 8;
const SOLVE_THE_SYSTEM_AGAIN = 'Solve the system again, and check the result in each equation.';

function solutionsEndingAt(last: Derivation): Solutions | null {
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

function examine(derivation: Derivation, subject: Subject): Verdict {
  const { fact, equation, isRestatement } = derivation;
  const solutions =
    fact.link.claim.step >= 0 &&
    fact.link.left === fact.sides[0] &&
    isBinding(fact) &&
    !isRestatement &&
    solutionsEndingAt(derivation);
  if (!solutions || solutions.source.equation.needsConvention) return null;
  const names = solutions.source.equation.variables;
  if (names.join() === equation.variables.join()) return examineRoot(derivation, solutions, subject);
  return solutions.values.length > 1 ? examinePoint(derivation, solutions) : null;
}

function examineRoot(
  { fact, equation, premises }: Derivation,
  { source, cue, values }: Solutions,
  subject: Subject,
): Verdict {
  const [name = ''] = equation.variables;
  const claimed = fact.equations.map((branch) => branch.right({}));
  const solves = (value: number): boolean =>
    source.fact.equations.some((branch) =>
      holdsAt(branch, { [name]: value }, Math.max(branch.tolerance, equation.tolerance)),
    );
  if (claimed.every(solves))
    return signalAt(fact.link, 'verified-algebra', `${equationText(fact)} solves the equation before it.`);
  const roots = source.fact.equations
    .flatMap((branch) => solutionsOf([branch]))
    .map((point) => point[name] ?? NaN);
  const [value = NaN] = claimed;
  // A count is often rounded to a whole number without a word.
  const isRounded = (root: number): boolean =>
    soleLiteral(fact.sides[1]) !== null &&
    Math.abs(root - value) < 10 ** -(soleLiteral(fact.sides[1])?.decimals ?? 0) - 1e-6;
  if (
    roots.length === 0 ||
    claimed.some(Number.isNaN) ||
    roots.some(isRounded) ||
    fact.equations.some((branch) => isSupported(branch, premises))
  )
    return null;

  const scope = functionsOf(subject);
  const exact = solveLinear(...source.fact.sides, name, scope);
  const others = values.slice(1).map((other) => other.equation.right({}));
  const missing = roots.filter((root) => !others.some((other) => Math.abs(other - root) < 1e-6));
  const root = exact ?? (missing.length === 1 ? tidy(missing[0] ?? NaN) : null);
  const truth = exact ? ` The solution is ${valueText(exact)}.` : '';
  const message = `${equationText(fact)} does not solve ${equationText(source.fact)}.${truth}`;
  const isClaimed =
    cue === 'transforms' ||
    cue === 'concludes' ||
    cue === 'none' ||
    (cue === 'lists' && source.isRestatement);
  if (!isClaimed) return cue === 'anew' ? null : signalAt(fact.link, 'unsupported-equation', message);
  const edit = root !== null ? restate(fact.sides[1], fact.link.claim.text, root) : null;
  return findingAt(
    fact.link,
    rule,
    message,
    'Solve the equation again, and check the result in it.',
    edit ? [edit] : [],
  );
}

/** The problem sets a system, and the steps find one value for each unknown, not necessarily side by side. */
function examineGivenSystem(subject: Subject): Verdict {
  if (!/^solve\b/i.test(subject.problem?.text ?? '') || subject.problemMaths.unread > 0) return null;
  const derivations = derivationsOf(subject);
  const system = derivations.filter(({ fact }) => fact.link.claim.step < 0);
  const names = [...new Set(system.flatMap(({ equation }) => equation.variables))];
  const found = names.flatMap((name) => {
    const [value, ...others] = valuesOf(subject).get(name) ?? [];
    const isOnly = value !== undefined && others.every((other) => sameValue(value, other));
    return isOnly ? [[name, value] as const] : [];
  });
  const last = derivations.findLast(({ fact }) => isBinding(fact));
  if (names.length < 2 || system.length !== names.length || found.length < names.length || !last) return null;
  // A value that follows from the line before it inherits a slip, and is none itself.
  if (last.cue === 'anew' || last.isRestatement || isSupported(last.equation, last.premises)) return null;
  const variables = new Map(found);
  const failed = system.find(
    ({ fact: { sides } }) =>
      areEqual(...sides, { variables }) === false && !agreeWhenRounded(...sides, true, { variables }),
  );
  if (!failed) return null;
  const message = `${pointText(found)} does not solve ${equationText(failed.fact)}.`;
  return findingAt(last.fact.link, rule, message, SOLVE_THE_SYSTEM_AGAIN);
}

function examinePoint({ fact }: Derivation, { values, source, cue }: Solutions): Verdict {
  const names = source.equation.variables;
  const given = values
    .slice(0, names.length)
    .toReversed()
    .map(
      ({ equation, fact: { sides } }) => [equation.variables[0] ?? '', evaluate(sides[1]) ?? NaN] as const,
    );
  const point = Object.fromEntries(given.map(([name, value]) => [name, toReal(value)]));
  if (
    values.length % names.length !== 0 ||
    !names.every((name) => Number.isFinite(point[name])) ||
    values.some((value) => value.fact.equations.length > 1)
  )
    return null;
  const system = [
    source,
    ...(source.previous?.equation.variables.join() === names.join() && cue !== 'none'
      ? [source.previous]
      : []),
  ];
  const failed = system.find(
    ({ fact: { sides }, equation }) =>
      !holdsAt(equation, point, Math.max(...values.map((value) => value.equation.tolerance))) &&
      !agreeWhenRounded(...sides, false, { variables: new Map(given) }),
  );
  if (!failed)
    return signalAt(fact.link, 'verified-algebra', `${pointText(given)} solves the equation before it.`);
  const message = `${pointText(given)} does not solve ${equationText(failed.fact)}.`;
  const isClaimed = cue === 'transforms' || cue === 'combines' || cue === 'concludes';
  return isClaimed
    ? findingAt(fact.link, rule, message, SOLVE_THE_SYSTEM_AGAIN)
    : signalAt(fact.link, 'unsupported-equation', message);
}
