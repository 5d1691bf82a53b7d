import { soleLiteral } from '../../maths/expression';
import { textAt } from '../../text/span';
import type { Finding } from '../../trace/finding';
import type { Check, Rule, Signal } from '../report/check';
import { fixOf } from '../report/fix';
import { shared, type Subject } from '../subject/subject';
import {
  countSameThing,
  isQuotation,
  isRounding,
  looksLikeTypo,
  sharedStart,
  sharedWords,
} from '../words/likeness';
import { isNoun, mentionsOf, stemsIn, unusedGivens, type Mention } from '../words/mentions';
import { isCommonKnowledge, unsourcedNumbersOf, type UnsourcedNumber } from '../words/origins';

const rule: Rule = {
  id: 'changed-quantity',
  title: 'Changes a given quantity',
  severity: 'warning',
  summary: 'A quantity from the problem or from an earlier step comes back with another value.',
  example: {
    problem: 'A van carries 18 boxes. Each box weighs 25 kg. How heavy is the load?',
    steps: ['The van carries 19 boxes.', '19 * 25 = 475 kg.'],
  },
};

/** A number that seems to stand in for another, which the trace then never uses. */
interface Change {
  readonly source: Mention;
  /** Null for the problem. */
  readonly sourceStep: number | null;
  readonly isReported: boolean;
}

/** Over stems. */
const AT_THE_START = /\b(?:start|begin|began|initial|original)/;
const STEPS_BACK = 4;
const LONG_QUOTATION = 5;
const MOST_CANDIDATES = 30;

/** The label of each labelled result, by its step and the end of its number. */
const namesOf = shared(
  ({ claims }) =>
    new Map(
      claims.flatMap(({ step, label, sides }) => {
        const literal = sides.map(soleLiteral).at(-1);
        return label && literal ? [[`${step} ${literal.span.end}`, label] as const] : [];
      }),
    ),
);

export const changedQuantity: Check = {
  rule,
  run(subject) {
    const findings: Finding[] = [];
    const signals: Signal[] = [];
    const unsourced = unsourcedNumbersOf(subject);
    const dropped = unsourced.length > 0 ? droppedResults(subject) : [];
    for (const copy of unsourced) {
      const change = redefined(subject, copy, dropped) ?? misquote(subject, copy) ?? miscopy(copy, dropped);
      if (!change) continue;
      const finding = findingOf(subject, copy, change);
      const { step, span } = copy;
      if (change.isReported) findings.push(finding);
      else signals.push({ name: `${rule.id}-doubt`, step, span, detail: finding.message });
    }
    return { findings, signals };
  },
};

/** "Total cost = 32", and later "the total cost is 41". */
function redefined(
  subject: Subject,
  copy: UnsourcedNumber,
  dropped: readonly (readonly Mention[])[],
): Change | null {
  if (copy.role === 'operand' || copy.isDerivable) return null;
  const lead = copy.before.filter((word, at) => at > 0 || !/^(?:is|was|are|of)$/.test(word));
  for (const { source, sourceStep } of recentOf(dropped, copy.step).toReversed()) {
    const name = stemsIn(namesOf(subject).get(`${sourceStep} ${source.span.end}`) ?? '').reverse();
    const isWholeName =
      name.length > 0 && sharedStart(name, lead) === name.length && !isNoun(lead[name.length]);
    const hasSameUnit = !isNoun(copy.after[0]) || countSameThing(source, copy);
    if (isWholeName) return { source, sourceStep, isReported: hasSameUnit && !isRounding(source, copy) };
  }
  return null;
}

/** It stands where a given that the trace never uses would stand. */
function misquote(subject: Subject, copy: UnsourcedNumber): Change | null {
  const candidates = unusedGivens(subject).slice(0, MOST_CANDIDATES);
  const source = candidates.toSorted((a, b) => sharedWords(b, copy) - sharedWords(a, copy))[0];
  if (!source) return null;
  const words = sharedWords(source, copy);
  const isStrange = !copy.isDerivable && !isCommonKnowledge(copy.value);
  const isSameThing = countSameThing(source, copy);
  const isTypo = looksLikeTypo(source, copy) && candidates.length === 1 && isSameThing;
  // A number that the trace could have worked out is far more often a result than a misquotation.
  const isReported =
    !isSameDigits(source, copy) &&
    (isVerbatim(source, copy) ||
      (isOpeningAmount(subject, source, copy) && (!copy.isDerivable || looksLikeTypo(source, copy))) ||
      (isStrange && (isTypo || (isQuotation(source, copy) && words >= LONG_QUOTATION))));
  // Where the problem says the same of several numbers, the step may go on with the series.
  const isSeries = mentionsOf(subject)
    .problem.slice(0, MOST_CANDIDATES)
    .some((other) => other !== source && isQuotation(other, copy));
  const isLikely = words >= 2 || (isStrange && (isSameThing || copy.role === 'operand'));
  return isReported || isLikely ? { source, sourceStep: null, isReported: isReported && !isSeries } : null;
}

/** All the words around it are the problem's own. */
function isVerbatim(source: Mention, copy: Mention): boolean {
  const words = sharedWords(source, copy);
  return (
    words >= LONG_QUOTATION &&
    [source, copy].every(({ before, after }) => before.length + after.length === words)
  );
}

/** The problem may write 350,000 as "350 000". */
function isSameDigits(source: Mention, copy: Mention): boolean {
  return String(copy.value).startsWith(`${source.value}000`);
}

/** It stands where a recent result that the trace then drops would stand. */
function miscopy(copy: UnsourcedNumber, dropped: readonly (readonly Mention[])[]): Change | null {
  if (copy.isDerivable || isCommonKnowledge(copy.value)) return null;
  const candidates = recentOf(dropped, copy.step);
  const match = candidates.findLast(
    ({ source }) => looksLikeTypo(source, copy) && (copy.role === 'operand' || countSameThing(source, copy)),
  );
  const isInCalculation = copy.role === 'operand' && !/(?:^|\n|:) *[-*] $/.test(copy.left);
  if (match && !isRounding(match.source, copy)) return { ...match, isReported: isInCalculation };
  const last = candidates.at(-1);
  return last && copy.role === 'operand' ? { ...last, isReported: false } : null;
}

function recentOf(
  dropped: readonly (readonly Mention[])[],
  step: number,
): { source: Mention; sourceStep: number }[] {
  const from = Math.max(0, step - STEPS_BACK);
  return dropped
    .slice(from, step)
    .flatMap((results, offset) =>
      results.slice(-MOST_CANDIDATES).map((source) => ({ source, sourceStep: from + offset })),
    );
}

/** For each step, the results that no later step writes. */
function droppedResults(subject: Subject): Mention[][] {
  const { steps } = mentionsOf(subject);
  const lastStep = new Map<number, number>();
  steps.forEach((mentions, step) => {
    for (const { value } of mentions) lastStep.set(value, step);
  });
  return steps.map((mentions, step) =>
    mentions.filter(
      ({ role, value }, index) =>
        role === 'result' &&
        lastStep.get(value) === step &&
        !mentions
          .slice(index + 1, index + 20)
          .some((later) => later.role === 'operand' && later.value === value),
    ),
  );
}

/** "Tom starts with 15 apples" can only be about the first apples that the problem gives him. */
function isOpeningAmount(subject: Subject, source: Mention, copy: UnsourcedNumber): boolean {
  const { problem, steps } = mentionsOf(subject);
  if (problem[0] !== source || steps[copy.step]?.[0]?.span !== copy.span) return false;
  const saysSo =
    AT_THE_START.test(copy.before.toReversed().join(' ')) &&
    !AT_THE_START.test(stemsIn(subject.problem?.text ?? '').join(' '));
  return saysSo && countSameThing(source, copy);
}

function findingOf(
  { steps, problem }: Subject,
  { step, span }: UnsourcedNumber,
  { source, sourceStep }: Change,
): Finding {
  const right = textAt((sourceStep === null ? problem : steps[sourceStep])?.text ?? '', source.span);
  const origin = sourceStep === null ? 'The problem gives' : `Step ${sourceStep + 1} found`;
  return {
    rule: rule.id,
    severity: rule.severity,
    place: step,
    span,
    message: `${origin} ${right}, but this step has ${textAt(steps[step]?.text ?? '', span)} in its place.`,
    directive: `Use ${right}. Have the model list each quantity with its value before it calculates.`,
    fix: fixOf(`Use ${right}`, [
      { place: step, span, newText: /^\d/.test(right) ? right : String(source.value) },
    ]),
  };
}
