import { haveSameVariables, isMultipleOf } from '../../maths/solve/equation';
import { isSoundStep } from '../../maths/solve/system';
import { functionsOf } from '../algebra/definitions';
import { derivationsOf, isBinding, lastSentence, type Derivation } from '../algebra/derivations';
import type { Fact } from '../algebra/facts';
import { repairEquation } from '../algebra/repair';
import { isSupported } from '../algebra/support';
import { counterexample, equationText, pointText } from '../algebra/wording';
import type { Check, Rule } from '../report/check';
import { quote } from '../subject/claims';
import { findingAt, resultOf, signalAt, type Verdict } from '../report/report';
import type { Subject } from '../subject/subject';

const rule: Rule = {
  id: 'does-not-follow',
  severity: 'error',
  summary:
    'An equation does not follow from the one that it transforms, nor from any other stated before it.',
  example: {
    problem: 'Solve 3x + 5 = 20.',
    steps: ['We start from 3x + 5 = 20.', 'Subtracting 5 from both sides gives 3x = 25.'],
  },
};

export const doesNotFollow: Check = {
  rule,
  run: (subject) => resultOf(derivationsOf(subject).map((derivation) => examine(derivation, subject))),
};

function examine(derivation: Derivation, subject: Subject): Verdict {
  const { fact, equation, premises, cue } = derivation;
  const previous = cue === 'transforms' ? pastReminder(derivation) : derivation.previous;
  const { link } = fact;
  const { memo } = subject;
  if (link.claim.step < 0 || fact.sides[0] !== link.claim.sides[0]) return null;
  if (derivation.isRestatement) {
    const isStep = previous !== null && isMultipleOf(previous.equation, equation);
    return isStep
      ? signalAt(link, 'verified-algebra', `${equationText(fact)} follows from the equation before it.`)
      : null;
  }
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
  if (cue === 'anew' && equation.variables.length > 1) return null;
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
  { cue, equation, fact, prose }: Derivation,
  previous: Derivation,
  isNearMiss: boolean,
): boolean {
  if (/negligib|neglect|approximat|ignor/i.test(prose)) return false;
  if (cue === 'transforms') return true;
  const isAlternative =
    /\b(?:or|and)\b/.test(prose) && (cue === 'lists' || /\beither\b/i.test(previous.prose));
  const isParallel =
    !previous.isRestatement &&
    quote(fact.link.claim, fact.sides[0]) === quote(previous.fact.link.claim, previous.fact.sides[0]);
  if (isAlternative || isParallel) return false;
  const isListed = cue === 'none' || cue === 'lists';
  // One unknown needs only one equation, and a line that was itself derived is not part of a system.
  if (equation.variables.length === 1)
    return cue === 'none' || cue === 'concludes' || (isListed && previous.isRestatement);
  if (/^\W*,\W*or\W*$/.test(prose.replace(/\\[a-z]+/g, ''))) return true;
  return isListed && (continuesWorking(previous) || (cue === 'none' && isNearMiss));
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
