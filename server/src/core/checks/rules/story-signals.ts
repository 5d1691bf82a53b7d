import { unitNamed } from '../../maths/units';
import { textAt } from '../../text/span';
import type { Check, Signal } from '../report/check';
import type { Subject } from '../subject/subject';
import { isNoun, mentionsOf, stemsIn, unusedGivens, type Mention } from '../words/mentions';
import { isCommonKnowledge, isWordProblem, unsourcedNumbersOf } from '../words/origins';

const LONG_DECIMAL = /\.\d{3}/;
const NEGATIVE_RESULT = /= ?-\$?\d/;
const MOST_GIVENS = 8;

/** Where the numbers of a word problem come from, and whether they can be what the story counts. */
export const storySignals: Check = {
  rule: null,
  run(subject) {
    const signals = isWordProblem(subject)
      ? [...fromNowhere(subject), ...neverUsed(subject), ...oddResults(subject)]
      : [];
    return { findings: [], signals };
  },
};

function fromNowhere(subject: Subject): Signal[] {
  return unsourcedNumbersOf(subject).flatMap(({ value, step, span, role, after, isDerivable }): Signal[] => {
    if (
      isCommonKnowledge(value) &&
      (value < 2 || role === 'operand' || !isNoun(after[0]) || unitNamed(after[0]))
    )
      return [];
    if (isDerivable && !isCommonKnowledge(value)) {
      return [{ name: 'result-without-work', step, span, detail: `${value} appears here with no working.` }];
    }
    const detail = `${value} is not in the problem, and no step works it out.`;
    return [
      { name: role === 'operand' ? 'operand-from-nowhere' : 'number-from-nowhere', step, span, detail },
    ];
  });
}

/** It points at the first step that speaks of the same thing, where the number would have belonged. */
function neverUsed(subject: Subject): Signal[] {
  const unused = unusedGivens(subject).slice(0, MOST_GIVENS);
  const stems =
    unused.length > 0 ? subject.steps.map(({ text }) => subject.memo.read(distinctStems, text)) : [];
  return unused.flatMap(({ value, before, after }): Signal[] => {
    const words = [...before, ...after].filter(isNoun);
    const step = stems.findIndex(
      (inStep) => words.filter((word) => inStep.has(word)).length >= Math.max(2, 0.6 * words.length),
    );
    const detail = `The problem gives ${value}, which no step uses.`;
    if (step >= 0) return [{ name: 'given-passed-over', step, span: null, detail }];
    return stems.length > 0 ? [{ name: 'given-unused', step: stems.length - 1, span: null, detail }] : [];
  });
}

function distinctStems(text: string): ReadonlySet<string> {
  return new Set(stemsIn(text));
}

function oddResults(subject: Subject): Signal[] {
  const { problem, steps } = mentionsOf(subject);
  const things = new Set(
    problem
      .filter((given) => Number.isInteger(given.value) && countsThings(given))
      .map(({ after }) => after[0]),
  );
  const allowsNegatives = /-\d|\b(?:negative|below|loss|temperature)/.test(subject.problem?.text ?? '');
  return subject.steps.flatMap(({ text }, step) => {
    const odd = steps[step]?.find(
      ({ role, value, after, span }) =>
        role === 'result' &&
        !Number.isInteger(value) &&
        (things.has(after[0]) || LONG_DECIMAL.test(textAt(text, span))),
    );
    const signals: Signal[] = [];
    if (odd)
      signals.push({
        name: 'uneven-result',
        step,
        span: odd.span,
        detail: `${odd.value} does not come out even, which is rare in such a problem.`,
      });
    if (!allowsNegatives && NEGATIVE_RESULT.test(text)) {
      signals.push({
        name: 'negative-result',
        step,
        span: null,
        detail: 'A result is negative, though the problem has only positive amounts.',
      });
    }
    return signals;
  });
}

function countsThings({ after: [word] }: Mention): boolean {
  return isNoun(word) && !unitNamed(word) && !unitNamed(`${word}e`);
}
