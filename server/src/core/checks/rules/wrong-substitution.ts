import { evaluate, type Scope } from '../../maths/compute/evaluate';
import { agreeWhenRounded, areEqual } from '../../maths/compute/rounding';
import { nearlyEqual, sameValue, toReal, type Value } from '../../maths/compute/value';
import {
  hasCall,
  hasPart,
  isConstant,
  isPlainNumber,
  literalsOf,
  partsOf,
  variablesOf,
  type Expression,
} from '../../maths/expression';
import { valueText } from '../../maths/write/print';
import { matchTemplate, mayMatch } from '../../maths/template';
import { restate } from '../../maths/write/rewrite';
import { countWhile } from '../../text/sorted';
import { textAt } from '../../text/span';
import { bindingsIn, functionsOf, givensOf, valuesOf } from '../subject/definitions';
import { pointText } from '../algebra/wording';
import type { Check, Rule } from '../report/check';
import { quote, type Claim } from '../subject/claims';
import type { Link } from '../subject/links';
import { findingAt, resultOf, signalAt, type Verdict } from '../report/report';
import { shared, type Subject } from '../subject/subject';

const rule: Rule = {
  id: 'wrong-substitution',
  title: 'Puts the wrong value into a formula',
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
  run(subject) {
    const miscalled = new Set<string>();
    return resultOf(
      subject.links.map(
        (link) =>
          examineCall(link, functionsOf(subject), miscalled) ??
          examineFormula(link, subject) ??
          examineValues(link, subject),
      ),
    );
  },
};

/** `f(3) = 10`, where the problem defines f. The lines that go on from a wrong value are its consequences. */
function examineCall(link: Link, scope: Scope, miscalled: Set<string>): Verdict {
  const { left, right, claim, leftClaim, relation } = link;
  const callsDefined = scope.functions && hasCall(left) && variablesOf(left).length === 0;
  const isEqual =
    callsDefined && (relation === '=' || relation === '≈') ? areEqual(left, right, scope) : null;
  const value = isEqual === null ? null : evaluate(left, scope);
  if (value === null) return null;
  const truth = `By its definition, ${quote(leftClaim, left)} is ${valueText(value)}`;
  if (isEqual || agreeWhenRounded(left, right, relation === '≈', scope))
    return signalAt(link, 'verified-calculation', `${truth}.`);
  const calls = partsOf(left).flatMap((part) => (part.kind === 'call' ? quote(leftClaim, part) : []));
  if (calls.some((call) => miscalled.has(call))) return null;
  for (const call of calls.slice(0, 1)) miscalled.add(call);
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
  const filled = matchTemplate(left, right) ?? filledFromRecent(link, subject);
  for (const [name, written] of filled ?? []) {
    const known = latestValue(name, claim, subject);
    const used = evaluate(written);
    if (!known || known.claim.isPartial || used === null) continue;
    // The factors may only have changed places.
    if ([left, right].some((side) => literalsOf(side).some(({ value }) => sameValue(value, known.value))))
      continue;
    if (wasEverStated(name, used, subject) || opensPart(known.claim, claim)) continue;
    // 5 kW goes in as 5000, 12% as 0.12 and 3 minutes as 180.
    const decades = Math.log10(Math.abs(toReal(used) / toReal(known.value)));
    if (nearlyEqual(decades, Math.round(decades)) || hasUnit(known.claim)) continue;
    const message = `${name} is ${valueText(known.value)}, but ${quote(claim, written)} is put in its place.`;
    const edit = restate(written, claim.text, known.value);
    // From further back, the value is too often that of another case, or of another formula's variable.
    const isFresh = known.claim.step === claim.step && claim.index - known.claim.index <= 2;
    const isAnnounced = substitutes.test(known.claim.lead.slice(-40));
    const isDirect = matchTemplate(left, right) !== null && declares.test(known.claim.lead);
    return (isFresh && isAnnounced) || (isDirect && known.claim.step >= claim.step - 1)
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

function hasUnit({ sides }: Claim): boolean {
  return sides.some((side) =>
    hasPart(
      side,
      (part) => part.kind === 'quantity' || (part.kind === 'operation' && part.name === 'degrees'),
    ),
  );
}

/** Each part of a question, such as "(c)", may have values of its own. */
function opensPart(from: Claim, to: Claim): boolean {
  const between = to.text.slice(from.step === to.step ? from.span.end : 0, to.span.start);
  return /(?:^|\s|\*)(?:\([b-h]\)|[b-h]\))[\s*:]|\b(?:part|case) \(?\w\b/i.test(between);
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

/** An equation with variables, which a later one may fill in. */
interface Formula {
  readonly claim: Claim;
  readonly head: Expression;
  readonly headText: string;
  readonly body: Expression;
}

const formulasOf = shared((subject) => ({
  given: formulasIn(givensOf(subject)),
  stated: formulasIn(subject.claims),
}));

function formulasIn(claims: readonly Claim[]): Formula[] {
  const formulas: Formula[] = [];
  for (const claim of claims) {
    const { sides, relations, text } = claim;
    const head = sides[0];
    const body = sides.at(-1);
    if (!head || !body || relations[0] !== '=' || (head.kind === 'variable' && isConstant(body))) continue;
    if (sides.some((side) => hasPart(side, ({ kind }) => kind === 'variable')))
      formulas.push({ claim, head, headText: textAt(text, head.span), body });
  }
  return formulas;
}

/** The values that turn a recent equation into this one. */
function filledFromRecent({ left, right, claim }: Link, subject: Subject): Map<string, Expression> | null {
  if (left !== claim.sides[0]) return null;
  const { given, stated } = formulasOf(subject);
  const recent = stated.slice(
    countWhile(stated, (formula) => formula.claim.index < claim.index - RECENT_CLAIMS),
    countWhile(stated, (formula) => formula.claim.index < claim.index),
  );
  const leftText = textAt(claim.text, left.span);
  for (const { head, headText, body } of given.concat(recent).reverse()) {
    if (!mayMatch(body, right)) continue;
    const filled = headText === leftText ? new Map<string, Expression>() : matchTemplate(head, left);
    const both = filled && matchTemplate(body, right, filled);
    if (both && both.size > 0) return both;
  }
  return null;
}

/** The last value that the problem or a recent claim gives a variable. */
function latestValue(
  name: string,
  { index }: Claim,
  subject: Subject,
): { value: Value; claim: Claim } | null {
  const recent = givensOf(subject).concat(subject.claims.slice(Math.max(0, index - RECENT_CLAIMS), index));
  for (const claim of recent.reverse()) {
    const binding = bindingsIn(claim).findLast(([bound]) => bound === name);
    if (binding) return { value: binding[1], claim };
  }
  return null;
}

/** The sizes of each variable's values, ascending; null if one of them is no real number. */
const sizesOf = shared((subject) => {
  const sizes = new Map<string, number[] | null>();
  for (const [name, values] of valuesOf(subject)) {
    const own = values.map((value) => Math.abs(toReal(value)));
    sizes.set(name, own.some(Number.isNaN) ? null : own.sort((a, b) => a - b));
  }
  return sizes;
});

/** A trace may hold several values for one name, for several cases; any of them will do, even rounded. */
function wasEverStated(name: string, used: Value, subject: Subject): boolean {
  const sizes = sizesOf(subject).get(name);
  if (!sizes) return sizes === null;
  const size = Math.abs(toReal(used));
  const smaller = countWhile(sizes, (other) => other < size);
  return sizes.slice(Math.max(0, smaller - 1), smaller + 1).some((other) => nearlyEqual(other, size, 0.005));
}
