// Relations that are put to the test, or that order something other than values.
import { nearlyEqual } from '../../maths/compute/value';
import { isConstant, isPlainNumber, soleLiteral } from '../../maths/expression';
import { isDeniedNext, isTentative } from '../subject/stance';
import { speaksOfCode } from './code';
import { decimalComma, mayUseDecimalCommas } from './notation';
import { agree, realOf, type Meanings, type Reading, type Worded } from './reading';
import { converted, nounsOf } from './units';

const LOOKAHEAD = 3;
const TESTS =
  /\b(?:check|see|verify|test)\w* (?:if|whether)\b|\bcondition\b|\b(?:try|test)(?:ing)?\b|\b(?:to|let['’]s|let me) (?:check|verify)\b/i;
const WORKS_AN_EQUATION =
  /\bcase \w+:|cross.multipl|\b(?:plug|substitut)[^.]*(?:equation|parity|condition|check|solution)/i;
const AFFIRMS = /^[\s`*$),:?=→>-]*(?:(?:is|which is|evaluates to) )?\(?(?:true|yes|holds|✓)/i;
const BRANCHES = /^[^.]*\b(?:stays?|skip\w*|stops?|exits?|no (?:swap|change|update)|unchanged|move on)\b/i;
const GIVES_A_REASON = /\b(?:since|because|as)\W{1,4}$/i;

/** "3(2) + 4 = 12, so 10 = 12, which is false". */
export const rejectedCandidate: Reading = {
  as: 'as a candidate that the next lines reject',
  meanings: ({ left, right, claim, subject }) =>
    subject.claims
      .slice(claim.index + 1, claim.index + 1 + LOOKAHEAD)
      .some(({ sides, step, span, relations }) => {
        const [first, last] = [sides[0], sides.at(-1)];
        const isRestated =
          step <= claim.step + 2 &&
          first &&
          last &&
          first !== last &&
          agree(left, first) &&
          agree(right, last);
        return (
          isRestated &&
          (relations.includes('≠') || isTentative(subject, step, span) || isDeniedNext(subject, step, span))
        );
      }),
};

/** No side is the result of the other, so it is what the trace asks, or a contradiction that it has come to. */
export const testedEquation: Reading = {
  as: 'as an equation with values put in',
  meanings(worded: Worded): Meanings {
    const { left, right } = worded;
    if (!standsAlone(worded) || soleLiteral(right) || GIVES_A_REASON.test(worded.before)) return false;
    const lead = leadOf(worded);
    return (
      isRearranged(worded) ||
      /\b(?:left|right)(?:.hand)? side|\b[LR]HS\b/i.test(worded.after.slice(0, 60)) ||
      /both sides/.test(lead) ||
      (!isPlainNumber(left) && (WORKS_AN_EQUATION.test(lead) || TESTS.test(lead)))
    );
  },
};

export const comparisons: readonly Reading[] = [
  {
    as: 'as a condition that is tested',
    meanings(worded: Worded): Meanings {
      const { before, claim, subject } = worded;
      const rest = claim.text.slice(claim.span.end, claim.span.end + 40);
      const isAsserted = AFFIRMS.test(rest) || GIVES_A_REASON.test(before);
      return !isAsserted && (speaksOfCode(subject) || BRANCHES.test(rest) || TESTS.test(leadOf(worded)));
    },
  },
  {
    // "90 minutes < 2 hours".
    as: 'of amounts in different units',
    meanings(worded: Worded): Meanings {
      const left = converted(worded);
      return left ? [{ left }] : nounsOf(worded.left)[0] !== nounsOf(worded.right)[0];
    },
  },
  { as: 'with a decimal comma', about: mayUseDecimalCommas, meanings: decimalComma },
  {
    as: 'of versions or sections',
    near: /\b(?:versions?|releases?|sections?|semver)\b/i,
    meanings: ({ leftText }) => /^\d+\.\d+$/.test(leftText),
  },
  {
    // "3 > 1 > 2".
    as: 'as a ranking of numbered things',
    meanings({ claim: { sides, relations } }: Worded): Meanings {
      const labels = sides.map((side) => soleLiteral(side)?.value.valueOf() ?? 0).sort((a, b) => a - b);
      return (
        sides.length > 2 &&
        new Set(relations).size === 1 &&
        labels.every((label, index) => label === index + 1)
      );
    },
  },
  {
    // "167/332 ≈ 0.503 > 0.503".
    as: 'of the value before it was rounded',
    meanings({ left, right, claim }: Worded): Meanings {
      const at = claim.sides.indexOf(left);
      return (claim.relations[at - 1] === '≈' || claim.isPartial) && agree(left, right);
    },
  },
];

/** Whether it follows from a false equation just before it, as its sides differ by as much or in the same ratio. */
function isRearranged({ left, right, claim, subject }: Worded): boolean {
  const earlier = subject.claims[claim.index - 1];
  const sides = earlier?.sides.length === 2 && earlier.step >= claim.step - 2 ? earlier.sides : [];
  const [a = NaN, b = NaN] = sides.filter(isConstant).map(realOf);
  const [x, y] = [realOf(left), realOf(right)];
  return nearlyEqual(Math.abs(a - b), Math.abs(x - y)) || nearlyEqual(a / b, x / y);
}

function standsAlone({ claim, kind }: Worded): boolean {
  return (
    kind === 'written' && claim.sides.length === 2 && !claim.label && !claim.continues && !claim.isPartial
  );
}

/** The words that lead up to a claim, even from the step before. */
function leadOf({ claim, subject }: Worded): string {
  const earlier = subject.steps[claim.step - 1]?.text.slice(-80) ?? '';
  return `${earlier} ${claim.text.slice(Math.max(0, claim.span.start - 100), claim.span.start)}`.slice(-100);
}
