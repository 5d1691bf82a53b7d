// Tests an equation that the trace says it gets from several others, where those are linear.
import { namesIn, type Equation } from '../../maths/solve/equation';
import { LinearSystem } from '../../maths/solve/linear-system';
import type { Finding } from '../../trace/finding';
import { followsDash } from '../readings/notation';
import type { Rule } from '../report/check';
import { findingAt } from '../report/report';
import type { Subject } from '../subject/subject';
import { isBinding, type Derivation } from './derivations';
import type { Fact } from './facts';
import { isSupported } from './support';
import { equationText, joined, pointText, tidy } from './wording';

const COMBINES =
  /\b(?:add|subtract|combin|solv)\w*\b[^.]{0,40}\b(?:equations|system)\b|\b(?:add|subtract)\w*\b[^.]{0,60}\bequation\b|\belimination\b|\bto eliminate \W{0,3}[a-z]\b|\bin(?:to)? (?:the (?:first|second|third|other|original) equation|(?:either|one) of the \w* ?equations|equation \(?\d)|\bfrom (?:the first two |these |the two )?equations\b/i;
const SETS_OUT =
  /\b(?:let|if|case|suppose|assum\w+|try|check\w*|verif\w+|system of [^.]{0,20}equations\W*$|following)\b/i;
const MOST_SOURCES = 4;

export function examineCombination(derivation: Derivation, subject: Subject, rule: Rule): Finding | null {
  const { fact, equation, premises, prose } = derivation;
  const introduction = prose.slice(-240);
  if (premises.length < 2 || !COMBINES.test(introduction) || SETS_OUT.test(introduction)) return null;
  // "Put x = 3 into the first equation" names a value, which may be one to try.
  if (isBinding(fact) && /(?:substitut|plug|put|insert)\w*[^.,:]{0,25}$/i.test(introduction)) return null;
  if (!isExact(fact) || (isBinding(fact) && fact.sides[1].kind === 'quantity')) return null;
  const sources = sourcesAgainst(equation, premises);
  if (!sources || sources.length < 2 || isSupported(equation, premises, subject.memo)) return null;
  if ([fact, ...sources].some(({ link }) => followsDash(link) && link.claim.text.split(/^ *- /m).length < 3))
    return null;
  const solution = Object.entries(systemOf(sources, equation).solution());
  const point = pointText(solution.map(([name, value]) => [name, tidy(value)] as const));
  const from = joined(sources.map(equationText));
  const message = `${equationText(fact)} does not follow from ${from}: ${point} solves them but not this one.`;
  return findingAt(fact.link, rule, message, 'Combine the equations again, and check the result in each.');
}

function isExact({ equations }: Fact): boolean {
  return (
    equations.length === 1 &&
    equations.every(({ isRounded, needsConvention }) => !isRounded && !needsConvention)
  );
}

/** A few premises that rule an equation out. Null unless all the linear ones agree, as they do within one case. */
function sourcesAgainst(equation: Equation, premises: readonly Fact[]): Fact[] | null {
  const system = new LinearSystem(namesIn([equation, ...premises.flatMap(({ equations }) => equations)]));
  let sources: Fact[] = [];
  for (const premise of premises.filter(isExact)) {
    const [own] = premise.equations;
    const standing = own && system.standingOf(own);
    if (standing === 'contradicts') return null;
    if (!own || standing !== 'independent') continue;
    system.add(own);
    sources.unshift(premise);
  }
  if (system.standingOf(equation) !== 'contradicts') return null;
  for (const source of [...sources]) {
    const others = sources.filter((other) => other !== source);
    if (systemOf(others, equation).standingOf(equation) === 'contradicts') sources = others;
  }
  return sources.length <= MOST_SOURCES ? sources : null;
}

function systemOf(sources: readonly Fact[], conclusion: Equation): LinearSystem {
  const equations = sources.flatMap((source) => source.equations);
  const system = new LinearSystem(namesIn([...equations, conclusion]).sort());
  for (const equation of equations) system.add(equation);
  return system;
}
