// Tests the values that a trace gives for several unknowns together.
import { evaluate } from '../../maths/compute/evaluate';
import { agreeWhenRounded, areEqual } from '../../maths/compute/rounding';
import { sameValue, toReal } from '../../maths/compute/value';
import { literalsOf } from '../../maths/expression';
import { holdsAt } from '../../maths/solve/equation';
import { countWhile } from '../../text/sorted';
import type { Rule } from '../report/check';
import { findingAt, signalAt, type Verdict } from '../report/report';
import type { Subject } from '../subject/subject';
import { bindingsIn, valuesOf } from '../subject/definitions';
import { derivationsOf, isBinding, type Derivation } from './derivations';
import { passesAsMeant } from './meant';
import type { Solutions } from './solutions';
import { isSupported } from './support';
import { equationText, pointText } from './wording';

const LISTS_SOLUTIONS = /\b(?:combinations|solutions|pairs|triples)(?: are)?:\W*$/i;
const SOLVE_THE_SYSTEM_AGAIN = 'Solve the system again, and check the result in each equation.';

const PRESENTS_SOLUTION = /\b(?:solutions?|pairs|triples|gives|get|yields|find)\b/i;
const TRIES_OUT = /\b(?:if|try\w*|check\w*|test\w*|let|case|for|consider\w*|candidates?)\b[^.:]*$/i;

/** "The solutions are (x, y) = (1, 4)", straight after an equation in x and y. */
export function examineTuples(subject: Subject, rule: Rule): Verdict[] {
  return subject.links.map((link) => {
    const { left, claim } = link;
    if (left.kind !== 'list' || !PRESENTS_SOLUTION.test(claim.lead) || TRIES_OUT.test(claim.lead))
      return null;
    if (literalsOf(link.right).some(({ decimals }) => decimals > 0)) return null;
    const variables = new Map(bindingsIn(claim));
    const names = [...variables.keys()].sort().join();
    const derivations = derivationsOf(subject);
    const recent = derivations
      .slice(
        countWhile(derivations, ({ fact }) => fact.link.claim.step < Math.max(0, claim.step - 1)),
        countWhile(
          derivations,
          ({ fact }) => fact.link.claim.step < 0 || fact.link.claim.index < claim.index,
        ),
      )
      .filter(
        ({ fact, equation }) => !isBinding(fact) && equation.variables.some((name) => variables.has(name)),
      );
    // The equations may be separate cases, so the point has to fail them all.
    const fails = ({ equation, fact: { sides } }: Derivation): boolean =>
      !equation.needsConvention &&
      equation.variables.join() === names &&
      areEqual(...sides, { variables }) === false &&
      !agreeWhenRounded(...sides, false, { variables });
    const source = recent.at(-1);
    if (!source || !recent.every(fails)) return null;
    const message = `${pointText(variables)} does not solve ${equationText(source.fact)}.`;
    return findingAt(link, rule, message, 'Check each solution in the equation.');
  });
}

/** The problem sets a system, and the steps find one value for each unknown, not necessarily side by side. */
export function examineGivenSystem(subject: Subject, rule: Rule): Verdict {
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
  if (last.cue === 'anew' || last.isRestatement || isSupported(last.equation, last.premises, subject.memo))
    return null;
  const variables = new Map(found);
  const failed = system.find(
    ({ fact: { sides } }) =>
      areEqual(...sides, { variables }) === false && !agreeWhenRounded(...sides, true, { variables }),
  );
  if (!failed) return null;
  const message = `${pointText(found)} does not solve ${equationText(failed.fact)}.`;
  return findingAt(last.fact.link, rule, message, SOLVE_THE_SYSTEM_AGAIN);
}

export function examinePoint(
  { fact }: Derivation,
  { values, source, cue }: Solutions,
  subject: Subject,
  rule: Rule,
): Verdict {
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
    ...(source.previous?.equation.variables.join() === names.join() && cue !== 'none' && source.cue !== 'anew'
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
  if (passesAsMeant(failed.fact, subject, (meant) => holdsAt(meant, point))) return null;
  const message = `${pointText(given)} does not solve ${equationText(failed.fact)}.`;
  const isClaimed =
    cue === 'transforms' ||
    cue === 'combines' ||
    cue === 'concludes' ||
    LISTS_SOLUTIONS.test(values.at(-1)?.prose ?? '');
  return isClaimed
    ? findingAt(fact.link, rule, message, SOLVE_THE_SYSTEM_AGAIN)
    : signalAt(fact.link, 'unsupported-equation', message);
}
