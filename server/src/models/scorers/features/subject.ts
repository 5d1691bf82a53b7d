import { groupBy } from '../../../core/text/group-by';
import { phraseFinder } from './lexicon';
import { count, ratio, type Row } from './table';
import { isMaths, type Token } from './tokens';

const topicsIn = phraseFinder({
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

const askingsIn = phraseFinder({
  value:
    "how many|how much|how long|how old|how far|how fast|how tall|what is|what's|what are|what was|what will|what would|what time|what number|what percent|what percentage|what fraction|which|find|determine|compute|calculate|evaluate|simplify|solve|divide|multiply|subtract|round|estimate|prove|show that|is there|there exist|is it possible|least number|smallest|maximum|minimum",
});

/** A source or an instruction may follow the question. */
const CLOSING_TOKENS = 20;

/** Whether the problem asks for a value or a proof, and not for a plan, a list or a piece of writing. */
export function asksForResult(problem: readonly Token[]): boolean {
  return askingsIn(problem).length > 0 || problem.slice(-CLOSING_TOKENS).some(({ text }) => text === '?');
}

/** What the problem is about. A topic that it does not touch is left out. */
export function subjectOf(problem: readonly Token[]): Row {
  const hasOption = (letter: string): boolean =>
    problem.some(({ text }, at) => text === letter && /^[:)]$/.test(problem[at + 1]?.text ?? ''));
  const topics = [...groupBy(topicsIn(problem), ({ kind }) => kind)];
  return {
    ...Object.fromEntries(topics.map(([topic, phrases]) => [topic, phrases.length])),
    mathsShare: Math.round(10 * ratio(count(problem, isMaths), problem.length)),
    hasOptions: ['A', 'B', 'C'].every(hasOption),
  };
}
