import { count, type TokenisedTrace } from './feature-set';
import { topicsIn } from './subject';

/** The model knows maths. Everything else is `other`, where its scores are weak. */
export type Domain = 'maths' | 'other';

/** Word problems use one or two of these ("cell", "charge", "gas"), so it takes several to make a science. */
const SCIENCE_WORDS = new Set(
  `cell protein gene DNA RNA enzyme organism patient symptom disease blood diagnosis muscle nerve hormone membrane
  tissue syndrome chromosome molecule molecular atom atomic electron proton neutron ion mol mole molar molarity
  reaction reactant acid bond compound element gas concentration equilibrium oxygen carbon hydrogen nitrogen chemical
  stoichiometry energy force mass acceleration velocity momentum gravity gravitational wavelength frequency wave
  voltage resistance circuit charge magnetic electric photon particle friction pressure heat temperature kinetic
  nucleus nuclear quantum orbit newton joule physic relativity spectrum isotope conservation`.split(/\s+/),
);
const MIN_SCIENCE_WORDS = 3;
const OPERATORS = new Set(['=', '+', '*', '/', '^', '√', '≤', '≥', '≡']);
const MIN_OPERATOR_SHARE = 0.02;
const MATHS_TOPICS = ['geometry', 'counting', 'numbers', 'algebra', 'quantity'];

export function domainOf({ problem, steps }: TokenisedTrace): Domain {
  const words = new Set<string>();
  let [tokens, operators, numbers] = [0, 0, 0];
  for (const passage of [problem, ...steps]) {
    tokens += passage.length;
    for (const { kind, text } of passage) {
      if (kind === 'word' || kind === 'variable') words.add(text);
      else if (kind === 'number') numbers++;
      else if (OPERATORS.has(text)) operators++;
    }
  }
  const isUsed = (word: string): boolean => words.has(word) || words.has(`${word}s`);
  if (count(SCIENCE_WORDS, isUsed) >= MIN_SCIENCE_WORDS) return 'other';
  if (operators > 0 && operators >= MIN_OPERATOR_SHARE * tokens) return 'maths';
  const topics = topicsIn(problem);
  const hasQuantities = operators > 0 || numbers > 0;
  return hasQuantities && MATHS_TOPICS.some((topic) => topics.has(topic)) ? 'maths' : 'other';
}
