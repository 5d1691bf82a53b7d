import { isConstant } from '../../maths/expression';
import { haveSameVariables, holdsAt, isMultipleOf } from '../../maths/solve/equation';
import { isSoundStep, solutionsOf } from '../../maths/solve/system';
import { examineCombination } from '../algebra/combinations';
import { functionsOf } from '../subject/definitions';
import { derivationsOf, isBinding, lastSentence, takesUp, type Derivation } from '../algebra/derivations';
import { opensClaim, type Fact } from '../algebra/facts';
import { passesAsMeant } from '../algebra/meant';
import { repairEquation } from '../algebra/repair';
import { growAlike, isUnworked, looksFactorised } from '../algebra/shapes';
import { isSupported } from '../algebra/support';
import { counterexample, equationText, pointText, unsigned } from '../algebra/wording';
import type { Check, Rule } from '../report/check';
import { quote } from '../subject/claims';
import { findingAt, resultOf, signalAt, type Verdict } from '../report/report';
import type { Subject } from '../subject/subject';

const rule: Rule = {
  id: 'does-not-follow',
  title: 'Rearranges an equation wrongly',
  severity: 'error',
  summary:
    'An equation does not follow from the one that it transforms, nor from any other stated before it.',
  example: {
    problem: 'Solve 3x + 5 = 20.',
    steps: ['We start from 3x + 5 = 20.', 'Subtracting 5 from both sides gives 3x = 25.'],
  },
};

const LONGEST_INSTRUCTION = 260;
/** "The roots of x^2 - 3x = 0" speaks of an equation without deriving it. */
const MENTIONS = /\b(?:of|in|into|with)\W{1,6}$/;
const ONLY_CONCLUDES =
  /^\W*(?:so|thus|therefore|hence|(?:which|this) (?:gives|means|implies|yields|leads to)(?: us| that)?)(?:\W+we (?:get|have))?\W*$/i;
const RESUMES =
  /\b(?:equation (?:now )?(?:becomes|is now)|(?:substitut|plug)\w* (?:this|these|back|them)\b)[^.…]*$/i;
/** "ln P = 12/T (water)" is one of several equations that stand side by side. */
const NAMED_CASE = /^[^\n]* \([A-Z][a-z]{3,}\)/;
const OPENS_ITEM = /(?:^|\n) *[-*•] [\s$\\([]*$/;

export const doesNotFollow: Check = {
  rule,
  run: (subject) => resultOf(derivationsOf(subject).map((derivation) => examine(derivation, subject))),
};

function examine(derivation: Derivation, subject: Subject): Verdict {
  const { fact, equation, premises, cue } = derivation;
  const previous = cue === 'transforms' ? pastReminder(derivation) : derivation.previous;
  const { link } = fact;
  const { memo } = subject;
  if (link.claim.step < 0 || !opensClaim(fact)) return null;
  if (derivation.isRestatement) {
    const isStep = previous !== null && isMultipleOf(previous.equation, equation);
    return isStep
      ? signalAt(link, 'verified-algebra', `${equationText(fact)} follows from the equation before it.`)
      : null;
  }
  const combination = isBinding(fact) ? null : examineCombination(derivation, subject, rule);
  if (combination) return combination;
  if (!isBinding(fact) && setsUp(derivation))
    return signalAt(
      link,
      'new-equation',
      `${equationText(fact)} is set up here, so no check can confirm it.`,
    );
  if (
    previous?.equation.needsConvention !== equation.needsConvention ||
    isBinding(fact) ||
    isBinding(previous.fact)
  )
    return null;
  if (!haveSameVariables(previous.equation, equation))
    return examineElimination(derivation, previous, subject);
  // The links of one chain are for the rules on numbers and on identities.
  if (previous.fact.link.claim === link.claim || (cue === 'anew' && equation.variables.length > 1))
    return null;
  const isSound = fact.equations.some((to) =>
    previous.fact.equations.some((from) => memo.derive(isSoundStep, from, to) !== false),
  );
  if (isSound || fact.equations.some((branch) => isSupported(branch, premises, memo))) return supported(fact);

  const scope = functionsOf(subject);
  const edit = repairEquation(fact, previous.fact, scope);
  const [from, to] = [equationText(previous.fact), equationText(fact)];
  const proof = memo.derive(counterexample, equation, previous.fact.sides, previous.fact.equations, scope);
  if (!proof || !claimsToFollow(derivation, previous, edit !== null))
    return signalAt(link, 'unsupported-equation', `${to} does not follow from ${from}.`);
  if (
    passesAsMeant(fact, subject, (meant) => isSoundStep(previous.equation, meant) === true) ||
    passesAsMeant(previous.fact, subject, (meant) => isSoundStep(meant, equation) === true)
  )
    return null;
  const message = `${to} does not follow from ${from}: ${pointText(proof)} solves the earlier equation but not this one.`;
  return findingAt(link, rule, message, `Derive it again from ${from}.`, edit ? [edit] : []);
}

function setsUp({ equation, previous, premises, cue }: Derivation): boolean {
  const goesOn = previous !== null && haveSameVariables(previous.equation, equation);
  return premises.length === 0 || (!goesOn && (cue === 'anew' || cue === 'other'));
}

function supported(fact: Fact): Verdict {
  return signalAt(
    fact.link,
    'supported-equation',
    `${equationText(fact)} agrees with the equations before it.`,
  );
}

/** A general form such as `ax^2 + bx + c = 0` may be recalled between two lines of working. */
function pastReminder({ previous, equation }: Derivation): Derivation | null {
  const isReminder = previous !== null && /\b(?:form|formula|identity)\W{1,6}$/.test(previous.prose);
  const source = isReminder ? previous.previous : null;
  return source?.equation.variables.join() === equation.variables.join() ? source : previous;
}

/** Equations that merely stand together may be a system, or separate cases. */
function claimsToFollow(
  { cue, equation, fact, prose, followsAside }: Derivation,
  previous: Derivation,
  isNearMiss: boolean,
): boolean {
  if (/negligib|neglect|approximat|ignor/i.test(prose)) return false;
  if ((takesUp(prose) && !isNearMiss) || picksBranch(previous, fact) || isNoPremise(previous.fact))
    return false;
  if (
    [fact, previous.fact].every(({ link }) =>
      NAMED_CASE.test(link.claim.text.slice(link.claim.span.start, link.claim.span.end + 30)),
    )
  )
    return false;
  // After a long passage, "simplify" may be about anything that it mentions.
  if (cue === 'transforms')
    return isNearMiss || prose.replace(/\\[a-z]+|\s+/g, ' ').length < LONGEST_INSTRUCTION;
  if (MENTIONS.test(prose)) return false;
  if (cue === 'none' && worksOneSide(previous, fact, isNearMiss) && !/\n *(?:[-*•]|\(?\d+[.)]) /.test(prose))
    return true;
  const isAlternative =
    /\b(?:or|and)\b/.test(prose) && (cue === 'lists' || /\beither\b/i.test(previous.prose));
  const isParallel =
    (!previous.isRestatement || opensItem(fact) || followsAside) &&
    quote(fact.link.claim, fact.sides[0]) === quote(previous.fact.link.claim, previous.fact.sides[0]);
  const isNumbered = cue === 'none' && /\n *\(?\d+[.)] /.test(prose);
  if (isAlternative || isParallel || isNumbered) return false;
  if (followsAside) return RESUMES.test(prose.slice(-100)) || (cue === 'concludes' && isNearMiss);
  const isListed = cue === 'none' || cue === 'lists';
  // One unknown needs only one equation, and a line that was itself derived is not part of a system.
  if (equation.variables.length === 1)
    return cue === 'none' || cue === 'concludes' || (isListed && previous.isRestatement);
  if (/^\W*,\W*or\W*$/.test(prose.replace(/\\[a-z]+/g, ''))) return true;
  if (cue === 'concludes') return ONLY_CONCLUDES.test(prose.replace(/\\[a-z]+/g, '')) && isNearMiss;
  return isListed && (continuesWorking(previous) || (cue === 'none' && isNearMiss));
}

/** One side is copied, and the other had working still to do. Lines that differ only in their signs are a pair. */
function worksOneSide(previous: Derivation, fact: Fact, isNearMiss: boolean): boolean {
  const [before, after] = [previous.fact, fact];
  return ([0, 1] as const).some((kept) => {
    const changed = [before, after].map(({ sides }) => sides[kept === 0 ? 1 : 0]);
    return (
      quote(before.link.claim, before.sides[kept]) === quote(after.link.claim, after.sides[kept]) &&
      changed.every((side) => !isConstant(side)) &&
      !fact.equations.some(({ needsConvention }) => needsConvention) &&
      !unsigned(quote(before.link.claim)).includes(unsigned(quote(after.link.claim, changed[1]))) &&
      changed.slice(0, 1).every(isUnworked) &&
      (isNearMiss ||
        growAlike(changed, fact.scope) ||
        (previous.cue !== 'none' && previous.cue !== 'lists' && !/equations|system/i.test(previous.prose)))
    );
  });
}

/** A wrong factorisation or a rounded expansion is no equation, and the end of a long chain is not what the next line starts from. */
function isNoPremise(fact: Fact): boolean {
  const { sides, scope, link } = fact;
  const isRoughRewriting = link.relation === '≈' && sides.every(({ kind }) => kind !== 'variable');
  return (
    (!sides.some(isConstant) && (looksFactorised(sides, scope) || isRoughRewriting)) ||
    (!opensClaim(fact) && (link.claim.sides.length > 3 || !sides.some(isConstant)))
  );
}

/** From `cos θ = 12/13`, the trace may take `sin θ = 5/13` for the angles that it has in mind. */
function picksBranch({ equation }: Derivation, { equations }: Fact): boolean {
  return (
    equation.needsConvention &&
    solutionsOf(equation).some((point) => equations.some((branch) => holdsAt(branch, point)))
  );
}

function opensItem({ link: { claim } }: Fact): boolean {
  return OPENS_ITEM.test(claim.text.slice(Math.max(0, claim.span.start - 16), claim.span.start));
}

/** Values that only the prose gives can enter here, so a failure is evidence but no proof. */
function examineElimination(
  { fact, equation, premises, cue }: Derivation,
  previous: Derivation,
  { memo }: Subject,
): Verdict {
  const eliminates = equation.variables.every((name) => previous.equation.variables.includes(name));
  if (!eliminates || !['substitutes', 'combines', 'transforms'].includes(cue)) return null;
  const isSound = fact.equations.some(
    (branch) => memo.derive(isSoundStep, previous.equation, branch) || isSupported(branch, premises, memo),
  );
  return isSound
    ? supported(fact)
    : signalAt(
        fact.link,
        'unsupported-elimination',
        `${equationText(fact)} does not follow from the equations written before it.`,
      );
}

/** Whether the lines up to this one are a piece of algebra, each from the last, and not a list of equations. */
function continuesWorking({ cue, prose, previous, isRestatement }: Derivation): boolean {
  if (cue === 'none' || cue === 'lists')
    return isRestatement && previous !== null && continuesWorking(previous);
  const sentence = lastSentence(prose);
  if (/\b(?:add|subtract)\w* (?:\w+ ){0,3}equations|equations together/i.test(sentence)) return true;
  return (
    /\b(?:expand|simplif|multipl|subtract|adding|divid|rearrang|squar|factor|so:)/i.test(prose) &&
    !/system|coefficient|\beach\b|\bboth (?!sides)|equations|parts|\bthese\b/i.test(prose)
  );
}
