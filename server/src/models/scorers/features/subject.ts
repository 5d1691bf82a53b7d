import { groupBy } from '../../../core/text/group-by';
import { phraseFinder } from './lexicon';
import type { Notation } from './notation';
import type { NumberToken } from './numbers';
import { count, ratio, type Row } from './table';
import { isMaths, type Token } from './tokens';

/** The model knows maths. Everything else is `other`, where its scores are weak. */
export type Domain = 'maths' | 'other';

interface DomainSigns {
  readonly notation: Notation;
  readonly numbers: readonly NumberToken[];
  readonly scienceWords: readonly string[];
}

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

/** Word problems use one or two of these ("cell", "charge", "gas"), so it takes several to make a science. */
const SCIENCE_WORDS =
  `cell protein gene DNA RNA enzyme organism patient symptom disease blood diagnosis muscle nerve
  hormone membrane tissue syndrome chromosome molecule molecular atom atomic electron proton neutron ion mol mole
  molar molarity reaction reactant acid bond compound element gas concentration equilibrium oxygen carbon hydrogen
  nitrogen chemical stoichiometry energy force mass acceleration velocity momentum gravity gravitational wavelength
  frequency wave voltage resistance circuit charge magnetic electric photon particle friction pressure heat temperature
  kinetic nucleus nuclear quantum orbit newton joule physic relativity spectrum isotope conservation`.split(
    /\s+/,
  );
const SCIENCE_WORD_OF = new Map(
  SCIENCE_WORDS.flatMap((word) => [word, `${word}s`].map((form) => [form, word])),
);
const MIN_SCIENCE_WORDS = 3;
const MIN_OPERATOR_SHARE = 0.02;
const MATHS_TOPICS = ['geometry', 'counting', 'numbers', 'algebra', 'quantity'];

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

export function scienceWordsIn(tokens: readonly Token[]): string[] {
  return tokens
    .filter(({ text }) => SCIENCE_WORD_OF.has(text))
    .map(({ text }) => SCIENCE_WORD_OF.get(text) ?? '');
}

export function domainOf(subject: Row, texts: readonly DomainSigns[]): Domain {
  if (new Set(texts.flatMap(({ scienceWords }) => scienceWords)).size >= MIN_SCIENCE_WORDS) return 'other';
  const tokens = texts.reduce((sum, { notation }) => sum + notation.length, 0);
  const operators = texts.reduce((sum, { notation }) => sum + notation.operators, 0);
  if (operators > 0 && operators >= MIN_OPERATOR_SHARE * tokens) return 'maths';
  const hasQuantities =
    operators > 0 || texts.some(({ numbers }) => numbers.some(({ isInDigits }) => isInDigits));
  return hasQuantities && MATHS_TOPICS.some((topic) => topic in subject) ? 'maths' : 'other';
}
