import { soleLiteral } from '../../maths/expression';
import { valueText } from '../../maths/write/print';
import { restate } from '../../maths/write/rewrite';
import { holdsAt } from '../../maths/solve/equation';
import { solveLinear } from '../../maths/solve/linear';
import { isSoundStep, solutionsOf } from '../../maths/solve/system';
import { examineCombination } from '../algebra/combinations';
import { functionsOf } from '../subject/definitions';
import { derivationsOf, isBinding, type Derivation } from '../algebra/derivations';
import { opensClaim } from '../algebra/facts';
import { passesAsMeant } from '../algebra/meant';
import { examineGivenSystem, examinePoint, examineTuples } from '../algebra/points';
import { solutionsEndingAt, type Solutions } from '../algebra/solutions';
import { isSupported } from '../algebra/support';
import { equationText, tidy } from '../algebra/wording';
import type { Check, Rule } from '../report/check';
import { findingAt, resultOf, signalAt, type Verdict } from '../report/report';
import type { Subject } from '../subject/subject';

const rule: Rule = {
  id: 'false-solution',
  title: 'Solves an equation wrongly',
  severity: 'error',
  summary: 'A value that is given as the solution of an equation or a system does not solve it.',
  example: {
    problem: 'Solve 16 + x = 27.',
    steps: ['The equation is 16 + x = 27.', 'Solving for x gives x = 8.'],
  },
};

const CALLS_IT_A_ROOT = /^[\s$\\)]*is (?:indeed )?an? (?:\w+ )?(?:root|solution)\b(?! of| to)/;

export const falseSolution: Check = {
  rule,
  run(subject) {
    const verdicts = derivationsOf(subject).map((derivation) => examine(derivation, subject));
    const isProved = verdicts.some((verdict) => verdict !== null && 'rule' in verdict);
    const combined = (isProved ? [] : derivationsOf(subject))
      .filter(({ fact }) => isBinding(fact) && opensClaim(fact))
      .flatMap((derivation) => examineCombination(derivation, subject, rule) ?? []);
    return resultOf([
      ...verdicts,
      ...combined,
      ...examineTuples(subject, rule),
      isProved || combined.length > 0 ? null : examineGivenSystem(subject, rule),
    ]);
  },
};

function examine(derivation: Derivation, subject: Subject): Verdict {
  const { fact, equation, isRestatement } = derivation;
  const solutions =
    fact.link.claim.step >= 0 &&
    fact.link.left.span === fact.sides[0].span &&
    isBinding(fact) &&
    solutionsEndingAt(derivation);
  if (!solutions || solutions.source.equation.needsConvention) return null;
  const names = solutions.source.equation.variables;
  // In a list of several points, a value may well have come before.
  if (isRestatement && (names.length < 2 || solutions.values.length <= names.length)) return null;
  if (names.join() === equation.variables.join()) return examineRoot(derivation, solutions, subject);
  return solutions.values.length > 1 ? examinePoint(derivation, solutions, subject, rule) : null;
}

function examineRoot(
  { fact, equation, premises }: Derivation,
  { source, cue, values }: Solutions,
  subject: Subject,
): Verdict {
  const [name = ''] = equation.variables;
  const claimed = fact.equations.map((branch) => branch.right([]));
  const solves = (value: number): boolean =>
    source.fact.equations.some((branch) =>
      holdsAt(branch, { [name]: value }, Math.max(branch.tolerance, equation.tolerance)),
    );
  if (claimed.every(solves))
    return signalAt(fact.link, 'verified-algebra', `${equationText(fact)} solves the equation before it.`);
  const roots = source.fact.equations
    .flatMap((branch) => solutionsOf(branch))
    .map((point) => point[name] ?? NaN);
  const [value = NaN] = claimed;
  const after = fact.link.claim.text.slice(fact.link.claim.span.end, fact.link.claim.span.end + 40);
  const isCalledRoot = CALLS_IT_A_ROOT.test(after);
  // A count is often rounded to a whole number without a word.
  const isRounded = (root: number): boolean =>
    soleLiteral(fact.sides[1]) !== null &&
    Math.abs(root - value) < 10 ** -(soleLiteral(fact.sides[1])?.decimals ?? 0) - 1e-6;
  if (
    roots.length === 0 ||
    claimed.some(Number.isNaN) ||
    (roots.some(isRounded) && !(isCalledRoot && Number.isInteger(value))) ||
    fact.equations.some((branch) => isSupported(branch, premises, subject.memo))
  )
    return null;

  const scope = functionsOf(subject);
  const exact = solveLinear(...source.fact.sides, name, scope);
  const others = values.slice(1).map((other) => other.equation.right([]));
  const missing = roots.filter((root) => !others.some((other) => Math.abs(other - root) < 1e-6));
  const root = exact ?? (missing.length === 1 ? tidy(missing[0] ?? NaN) : null);
  const truth = exact ? ` The solution is ${valueText(exact)}.` : '';
  const message = `${equationText(fact)} does not solve ${equationText(source.fact)}.${truth}`;
  const isClaimed =
    isCalledRoot ||
    cue === 'transforms' ||
    (!values.some(({ followsAside }) => followsAside) && (cue === 'concludes' || cue === 'none')) ||
    (cue === 'lists' && source.isRestatement && !values.some(({ prose }) => /[a-z][.!]\s/.test(prose)));
  if (!isClaimed) return cue === 'anew' ? null : signalAt(fact.link, 'unsupported-equation', message);
  if (passesAsMeant(source.fact, subject, (meant) => holdsAt(meant, { [name]: value }))) return null;
  if (passesAsMeant(fact, subject, (meant) => isSoundStep(source.equation, meant) === true)) return null;
  const edit = root !== null ? restate(fact.sides[1], fact.link.claim.text, root) : null;
  return findingAt(
    fact.link,
    rule,
    message,
    'Solve the equation again, and check the result in it.',
    edit ? [edit] : [],
  );
}
