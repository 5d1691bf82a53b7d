import { columnsOf, count, ratio, type FeatureSet, type TokenisedTrace } from './feature-set';
import { phraseCounter, totalsOf } from './lexicon';
import { isMaths, type Token } from './tokens';

/** The model knows maths. Everything else is `other`, where its scores are weak. */
export type Domain = 'maths' | 'other';

const countTopics = phraseCounter({
  geometry:
    'triangle|circle|angle|∠|polygon|rectangle|radius|area|perimeter|volume|sphere|cube|vertices|segment|quadrilateral|hexagon|asy',
  counting:
    'ways|probability|random|randomly|arrangements|subsets|permutations|choose|chosen|distinct|grid|dice|expected',
  numbers: 'integer|integers|prime|divisible|divisors|remainder|digit|digits|mod|multiple|base|factors',
  algebra:
    'polynomial|equation|function|roots|real|complex|simplify|expression|sequence|solve|matrix|vector|evaluate|compute|fraction',
  extreme: 'maximum|minimum|largest|smallest|greatest|least|all|possible',
  quantity: 'how many|how much|how long|how old|how far|total|cost|percent|percentage|average',
  science:
    'cell|cells|protein|proteins|gene|genes|DNA|RNA|enzyme|species|organism|organisms|patient|symptoms|disease|blood|diagnosis|muscle|nerve|hormone|membrane|molecule|molecules|molecular|atom|atoms|atomic|electron|electrons|ion|ions|mol|mole|moles|molar|reaction|acid|bond|bonds|compound|gas|energy|force|acceleration|momentum|gravity|wavelength|frequency|voltage|resistance|circuit|charge|magnetic|electric|photon|particle|friction|pressure|heat|oxygen|carbon|hydrogen|chemical|kinetic|nucleus',
});

const OPERATORS = new Set(['=', '+', '*', '/', '^', '√', '≤', '≥', '≡']);
const MIN_SCIENCE_WORDS = 3;
const MIN_SCIENCE_SHARE = 0.008;
const MIN_CALCULATION_SHARE = 0.02;

export function domainOf({ problem, steps }: TokenisedTrace): Domain {
  const tokens = [...problem, ...steps.flat()];
  const science = countTopics(tokens).get('science')?.count ?? 0;
  if (science >= MIN_SCIENCE_WORDS && science >= MIN_SCIENCE_SHARE * tokens.length) return 'other';
  const calculates =
    count(tokens, ({ text }) => OPERATORS.has(text)) >= MIN_CALCULATION_SHARE * tokens.length;
  const topics = countTopics(problem);
  const asksForMaths = ['geometry', 'counting', 'numbers', 'algebra', 'quantity'].some((topic) =>
    topics.has(topic),
  );
  const hasNumbers = (text: readonly Token[]): boolean => text.some(({ kind }) => kind === 'number');
  return (calculates || asksForMaths) && steps.some(hasNumbers) ? 'maths' : 'other';
}

/** What the problem is about. */
export function subjectFeatures({ problem, steps }: TokenisedTrace, domain: Domain): FeatureSet {
  const row = {
    ...totalsOf(countTopics(problem)),
    isOutsideMaths: domain === 'other',
    mathsShare: Math.round(10 * ratio(count(problem, isMaths), problem.length)),
    hasOptions: ['A', 'B', 'C'].every((letter) =>
      problem.some(({ text }, at) => text === letter && /^[:)]$/.test(problem[at + 1]?.text ?? '')),
    ),
  };
  return {
    columns: columnsOf(
      'subject',
      steps.map(() => row),
    ),
    clues: [],
  };
}
