import { evaluate } from '../../maths/compute/evaluate';
import { agreeWhenRounded, areEqual } from '../../maths/compute/rounding';
import { isList, toReal } from '../../maths/compute/value';
import { isConstant, isPlainNumber, variablesOf, type Expression } from '../../maths/expression';
import { plainMaths, valueText } from '../../maths/write/print';
import { readExpression } from '../../maths/read/whole';
import { equationsOf, gapAt, holdsAt } from '../../maths/solve/equation';
import { functionsOf, givensOf } from '../subject/definitions';
import type { Check, Rule } from '../report/check';
import { quote, type Claim } from '../subject/claims';
import { resultOf } from '../report/report';
import type { Subject } from '../subject/subject';
import { answerOf } from '../words/answer';

const rule: Rule = {
  id: 'fails-problem',
  title: "Gives an answer that fails the problem's own equation",
  severity: 'error',
  summary:
    'The final answer does not solve the equation that the problem sets, or is not the value that it asks for.',
  example: { problem: 'Solve for x: 2x + 3 = 11.', steps: ['By inspection, the answer is \\boxed{5}.'] },
};

/** Whether the answer meets the problem, and the sentence that says so. */
interface Test {
  readonly passes: boolean;
  readonly message: string;
}

export const failsProblem: Check = {
  rule,
  run(subject) {
    const answer = givensOf(subject).length > 0 ? answerOf(subject) : null;
    const expression = answer?.isStated ? readExpression(answer.text.replace(/^\s*[a-z]\s*=/, '')) : null;
    if (!answer || !expression || !isConstant(expression) || isList(evaluate(expression)))
      return resultOf([]);
    const written = plainMaths(answer.text);
    const test = testValue(subject, expression, written) ?? testRoot(subject, expression, written);
    const { place, span } = answer;
    if (!test) return resultOf([]);
    if (test.passes)
      return resultOf([
        {
          name: 'verified-answer',
          step: place === 'answer' ? subject.steps.length - 1 : place,
          span: null,
          detail: test.message,
        },
      ]);
    const directive =
      'Look for the slip in the steps above, and ask the model to check its answer against the problem.';
    return resultOf([
      { rule: rule.id, severity: rule.severity, place, span, message: test.message, directive, fix: null },
    ]);
  },
};

const asksForValue =
  /^\W*(?:compute|evaluate|calculate|simplify|what is|find)(?: the)?(?: (?:exact |numerical )?value of)?(?: the expression)?[\s:$\\([]*$/i;
const onlyFormFollows =
  /^[\s.?=$\\)\]]*(?:(?:Express|Give|Write) your answer (?:as a (?:common fraction|mixed number|decimal|fraction)|in simplest(?: radical)? form)\.?\s*)?$/;

/** "Compute 17 * 23." */
function testValue(subject: Subject, answer: Expression, written: string): Test | null {
  const givens = givensOf(subject);
  const asked = givens.at(-1);
  const [target] = asked?.sides ?? [];
  if (
    !asked ||
    !target ||
    asked.relations.length > 0 ||
    isPlainNumber(target) ||
    variablesOf(target).length > 0
  )
    return null;
  const question = asked.lead.split(/[.,]\s/).at(-1) ?? '';
  // Anything said before the question could change what its signs mean, unless it defines a function that it calls.
  const isSelfContained = isConstant(target) ? question === asked.lead && givens.length === 1 : true;
  if (
    !isSelfContained ||
    !asksForValue.test(question) ||
    !onlyFormFollows.test(asked.text.slice(asked.span.end))
  )
    return null;
  const scope = functionsOf(subject);
  const [isEqual, value] = [areEqual(target, answer, scope), evaluate(target, scope)];
  if (isEqual === null || value === null) return null;
  const passes = isEqual || agreeWhenRounded(target, answer, false, scope);
  return {
    passes,
    message: `The problem asks for ${quote(asked)}, which is ${valueText(value)}${passes ? '' : `, not ${written}`}.`,
  };
}

const asksForRoot =
  /\b(?:solve for|find|compute|determine|what is|for what)(?: all| the| an?)?(?: (?:real|positive|negative|largest|smallest|greatest|least|possible|integer))*(?: (?:values?|numbers?|solutions?)(?: of| for)?)?[\s$\\(]{1,5}([a-z])(?:[$\\)]{0,3}(?:[.?:,]|\s+(?:if|such that|for which|that|which|in|when|where|with|satisf\w+|is|does)\b|\s*(?:\n|\\\[|\$\$))|[.?:,]\$)/i;

/** "Solve for x: 2x + 3 = 11." */
function testRoot(subject: Subject, answer: Expression, written: string): Test | null {
  const text = subject.problem?.text ?? '';
  const [asked = '', name] = asksForRoot.exec(text) ?? [];
  const value = toReal(evaluate(answer));
  const statesEquation = (claim: Claim): boolean => claim.relations.join() === '=' && !claim.isPartial;
  const [given, ...others] = givensOf(subject).filter(statesEquation);
  const [left, right] = given?.sides ?? [];
  if (
    !name ||
    !given ||
    !left ||
    !right ||
    others.length > 0 ||
    subject.problemMaths.unread > 0 ||
    Number.isNaN(value) ||
    /\bbase\b|digit|\bmod|nearest|\bno solution/i.test(text)
  )
    return null;
  const [equation] = equationsOf(left, right);
  if (
    equation?.variables.join() !== name ||
    equation.needsConvention ||
    Number.isNaN(gapAt(equation, { [name]: value }))
  )
    return null;
  const passes = holdsAt(equation, { [name]: value }, /\./.test(written) ? 0.01 : equation.tolerance);
  const sign = /\b(positive|negative)\b/i.exec(asked)?.[1]?.toLowerCase();
  if (passes && sign && Math.sign(value) !== (sign === 'positive' ? 1 : -1))
    return {
      passes: false,
      message: `The problem asks for a ${sign} ${name}, and ${written} is not ${sign}.`,
    };
  return {
    passes,
    message: `${name} = ${written.replace(/^[a-z] ?= ?/, '')} ${passes ? 'solves' : 'does not solve'} the problem's equation ${quote(given)}.`,
  };
}
