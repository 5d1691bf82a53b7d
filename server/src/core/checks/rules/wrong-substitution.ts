import { evaluate, type Scope } from '../../maths/compute/evaluate';
import { agreeWhenRounded, areEqual } from '../../maths/compute/rounding';
import { nearlyEqual, sameValue, toReal, type Value } from '../../maths/compute/value';
import {
  isConstant,
  isPlainNumber,
  literalsOf,
  partsOf,
  variablesOf,
  type Expression,
} from '../../maths/expression';
import { valueText } from '../../maths/print';
import { matchTemplate } from '../../maths/template';
import { restate } from '../../maths/rewrite';
import { memoised } from '../../text/reuse';
import { textAt } from '../../text/span';
import { bindingsIn, functionsOf, givensOf, valuesOf } from '../algebra/definitions';
import { pointText } from '../algebra/wording';
import type { Check, Rule } from '../check';
import { quote, type Claim } from '../claims';
import type { Link } from '../links';
import { findingAt, resultOf, signalAt, type Verdict } from '../report';
import type { Subject } from '../subject';

const rule: Rule = {
  id: 'wrong-substitution',
  severity: 'error',
  summary:
    'A formula is given another value than the one that the trace has for its variable, or a defined function a wrong value.',
  example: {
    problem: 'If y = 2x + 1, find y when x = 3.',
    steps: ['Substituting x = 3 gives y = 2(4) + 1 = 9.'],
  },
};

export const wrongSubstitution: Check = {
  rule,
  run: (subject) =>
    resultOf(
      subject.links.map(
        (link) =>
          examineCall(link, functionsOf(subject)) ??
          examineFormula(link, subject) ??
          examineValues(link, subject),
      ),
    ),
};

/** `f(3) = 10`, where the problem defines f. */
function examineCall(link: Link, scope: Scope): Verdict {
  const { left, right, claim, leftClaim, relation } = link;
  const callsDefined = partsOf(left).some((part) => part.kind === 'call') && variablesOf(left).length === 0;
  const isEqual =
    callsDefined && (relation === '=' || relation === '≈') ? areEqual(left, right, scope) : null;
  const value = isEqual === null ? null : evaluate(left, scope);
  if (value === null) return null;
  const truth = `By its definition, ${quote(leftClaim, left)} is ${valueText(value)}`;
  if (isEqual || agreeWhenRounded(left, right, relation === '≈', scope))
    return signalAt(link, 'verified-calculation', `${truth}.`);
  const edit = restate(right, claim.text, value);
  return findingAt(
    link,
    rule,
    `${truth}, not ${quote(claim, right)}.`,
    'Put the argument into the definition again.',
    edit ? [edit] : [],
  );
}

/** How many claims back a formula or a value is still in mind. */
const RECENT_CLAIMS = 12;
const declares = /\b(?:let|given(?: that)?)\W{1,5}$/i;
const substitutes = /substitut|plug|put(?:ting)?\b|insert/i;

/** `y = 2(4) + 1` after `y = 2x + 1` and `x = 3`. */
function examineFormula(link: Link, subject: Subject): Verdict {
  const { left, right, claim, relation } = link;
  if (
    relation !== '=' ||
    link.kind === 'rewritten' ||
    ![left, right].some((side) => !isPlainNumber(side) && side.kind !== 'variable')
  )
    return null;
  const recent = [
    ...givensOf(subject),
    ...subject.claims.slice(Math.max(0, claim.index - RECENT_CLAIMS), claim.index),
  ];
  const filled = matchTemplate(left, right) ?? filledFrom(recent, link);
  if (!filled || filled.size === 0) return null;
  const latest = new Map(
    recent.flatMap((earlier) =>
      bindingsIn(earlier).map(([name, value]) => [name, { value, claim: earlier }] as const),
    ),
  );
  for (const [name, written] of filled) {
    const known = latest.get(name);
    const used = evaluate(written);
    if (!known || used === null || wasEverStated(name, used, subject)) continue;
    // The factors may only have changed places.
    if ([left, right].some((side) => literalsOf(side).some(({ value }) => sameValue(value, known.value))))
      continue;
    const message = `${name} is ${valueText(known.value)}, but ${quote(claim, written)} is put in its place.`;
    const edit = restate(written, claim.text, known.value);
    const isFresh = known.claim.step >= claim.step - 1;
    const isAnnounced =
      substitutes.test(claim.lead) || (known.claim.step >= 0 && substitutes.test(known.claim.lead));
    const isDirect = matchTemplate(left, right) !== null && declares.test(known.claim.lead);
    return isFresh && (isAnnounced || isDirect)
      ? findingAt(
          link,
          rule,
          message,
          `Substitute ${valueText(known.value)} for ${name}.`,
          edit ? [edit] : [],
        )
      : signalAt(link, 'doubtful-substitution', message);
  }
  return null;
}

const evaluates = /\b(?:then|so|thus|therefore|hence)\W{1,6}$/i;

/** "Then a + b = 12", straight after `a = 4` and `b = 7`, which are the only values that they ever have. */
function examineValues(link: Link, subject: Subject): Verdict {
  const { left, right, claim, relation, kind } = link;
  const isEvaluation =
    kind === 'written' &&
    relation === '=' &&
    claim.sides.length === 2 &&
    !claim.isPartial &&
    isPlainNumber(right);
  if (!isEvaluation || left.kind === 'variable' || !evaluates.test(claim.lead)) return null;
  const names = variablesOf(left);
  const before = subject.claims.slice(Math.max(0, claim.index - names.length), claim.index);
  const variables = new Map(before.flatMap(bindingsIn));
  const isSettled = (name: string): boolean =>
    variables.has(name) && valuesOf(subject).get(name)?.length === 1;
  if (names.length < 2 || !names.every(isSettled) || before.some(({ step }) => step < claim.step - 1))
    return null;
  const value = evaluate(left, { variables });
  if (
    value === null ||
    areEqual(left, right, { variables }) !== false ||
    agreeWhenRounded(left, right, true, { variables })
  )
    return null;
  const edit = restate(right, claim.text, value);
  const message = `With ${pointText(variables)}, ${quote(claim, left)} is ${valueText(value)}, not ${quote(claim, right)}.`;
  return findingAt(link, rule, message, 'Put the values in again.', edit ? [edit] : []);
}

const hasVariable = memoised((sides: readonly Expression[]) =>
  sides.some((side) => partsOf(side).some(({ kind }) => kind === 'variable')),
);

/** The values that turn a recent equation into this one. */
function filledFrom(recent: readonly Claim[], { left, right, claim }: Link): Map<string, Expression> | null {
  if (left !== claim.sides[0]) return null;
  for (const { sides, relations, text } of recent.filter(({ sides }) => hasVariable(sides)).reverse()) {
    const [head] = sides;
    const formula = sides.at(-1);
    if (!head || !formula || relations[0] !== '=' || (isConstant(formula) && head.kind === 'variable'))
      continue;
    const isSameName = textAt(text, head.span) === textAt(claim.text, left.span);
    const filled = isSameName ? new Map<string, Expression>() : matchTemplate(head, left);
    const both = filled && matchTemplate(formula, right, filled);
    if (both && both.size > 0) return both;
  }
  return null;
}

/** A trace may hold several values for one name, for several cases; any of them will do, even rounded. */
function wasEverStated(name: string, used: Value, subject: Subject): boolean {
  const isClose = (value: Value): boolean =>
    Number.isNaN(toReal(value)) || nearlyEqual(Math.abs(toReal(value)), Math.abs(toReal(used)), 0.005);
  return valuesOf(subject).get(name)?.some(isClose) ?? false;
}
