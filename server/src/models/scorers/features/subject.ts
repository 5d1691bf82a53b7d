import { columnsOf, count, ratio, type FeatureSet, type TokenisedTrace } from './feature-set';
import { phraseCounter, totalsOf } from './lexicon';
import { isMaths } from './tokens';

export const topicsIn = phraseCounter({
  geometry:
    'triangle|circle|angle|∠|polygon|rectangle|radius|area|perimeter|volume|sphere|cube|vertices|segment|quadrilateral|hexagon|asy',
  counting:
    'ways|probability|random|randomly|arrangements|subsets|permutations|choose|chosen|distinct|grid|dice|expected',
  numbers: 'integer|integers|prime|divisible|divisors|remainder|digit|digits|mod|multiple|base|factors',
  algebra:
    'polynomial|equation|function|roots|real|complex|simplify|expression|sequence|solve|matrix|vector|evaluate|compute|coordinate|coordinates|interval|prove|fraction',
  extreme: 'maximum|minimum|largest|smallest|greatest|least|all|possible',
  quantity:
    'how many|how much|how long|how old|how far|total|cost|profit|price|number of|value of|percent|percentage|average',
});

/** What the problem is about. */
export function subjectFeatures({ problem, steps }: TokenisedTrace, isOutsideMaths: boolean): FeatureSet {
  const row = {
    ...totalsOf(topicsIn(problem)),
    isOutsideMaths,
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
