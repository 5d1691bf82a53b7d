import { isConstant } from '../../maths/expression';
import { haveSameVariables, type Equation } from '../../maths/solve/equation';
import { isSoundStep } from '../../maths/solve/system';
import { overlaps, type Span } from '../../text/span';
import type { Claim } from '../subject/claims';
import { shared, type Subject } from '../subject/subject';
import { factsOf, type Fact } from './facts';
import { premisesOf, restatesOne } from './support';

/** How the prose introduces an equation. */
export type Cue =
  'anew' | 'substitutes' | 'combines' | 'transforms' | 'concludes' | 'lists' | 'none' | 'other';

/** An equation of the trace, with what it may have been derived from. */
export interface Derivation {
  readonly fact: Fact;
  readonly equation: Equation;
  /** Earlier facts about its variables, latest first. */
  readonly premises: readonly Fact[];
  /** It is an earlier fact again, up to moving terms and scaling. */
  readonly isRestatement: boolean;
  /** The equation right before it, if no unread maths stands between them. */
  readonly previous: Derivation | null;
  /** The prose since that one. */
  readonly prose: string;
  /** Some part of that one was worked out on the side, which `prose` leaves out. */
  readonly followsAside: boolean;
  readonly cue: Cue;
}

const cues: readonly [Cue, RegExp][] = [
  [
    'anew',
    /\b(?:let(?!['’]s| me| us)|letting|case|if|suppos\w+|assum\w+|similarly|other|another|given|told|know|where|when|set|setting|try\w*|test\w*|choose|check\w*|defin\w+|denot\w+|consider\w*|coefficients|equat(?:e|ing)|compar\w+|must|need|want|recall|theorem|also|not|derivative|differentiat\w+|wait|maybe|perhaps|alternatively)\b|(?<!solve |solving |solved |formula )\bfor\b/i,
  ],
  [
    'substitutes',
    /substitut|plug|replac|\busing (?!the quadratic|numerical|a calculator|trial)|\bsince\b|\bbecause\b/i,
  ],
  [
    'combines',
    /\bequations\b|\bsystem\b|\b(?:first|second|third|original) (?:equation|one)|equation \(?[A-D\d]\b|\(\d\)/i,
  ],
  [
    'transforms',
    /both sides|simplif|expand|rearrang|(?<!\d )\bterms\b|distribut|solv|quadratic formula|isolat|cross-multipl|factor(?:s|ing|ed|i[sz]\w+)? ?(?:[:,]|out|as|the|into|this|it)|complet\w+ the square|inside the parenthes|reduces|rewrit|equivalently|by (?:inspection|trial)|express \S+(?: \S+){0,3} in terms of|tak\w+ (?:the )?(?:\w+ )?(?:root|reciprocal|log\w*)|cancel|(?:clear|eliminat)\w* the (?:fraction|denominator)|(?:^|[,.\n])\W*(?:\w+\W+)?(?:subtract|add|multiply|divide|dividing|combine|combining|square|squaring)\w*(?:\W+\w+){0,6}\W*$|\\implies|ightarrow|⇒|=>|\\iff/i,
  ],
  [
    'concludes',
    /\b(?:so|thus|therefore|hence|gives?|get|means|implies|yields|becomes|solutions?|roots|we find|lead(?:s|ing) to|result(?:s|ing) in|giving)\b|,\W{0,6}or\b|^\W*, then\W*$/i,
  ],
  ['lists', /\b(?:and|or)\b|^[^a-z]*[,;]/],
  ['none', /^(?:[^a-z]|\\[a-z]+)*$/i],
];

const ENDS_LINE = /^\s*,\s*(?:\\\]\s*\\\[|\$\$\s*\$\$|\\\\)\s*$/;
const MOST_ASIDES = 4;
const LONGEST_PROSE = 400;
/** An arrow, or arithmetic done on the side, such as "2^2 = 4". */
const ARROW_OR_SUM = /=>|(?<=[a-z,] \W{0,3})\d[-+*/^\d ]{1,20}= ?\d+(?=\W{0,3}[,.] )/g;

export const derivationsOf = shared((subject): Derivation[] => {
  const facts = factsOf(subject);
  const derivations: Derivation[] = [];
  const unproved = new Map<Claim, boolean>();
  let previous: Derivation | null = null;
  facts.forEach((fact, index) => {
    const [equation] = fact.equations;
    unproved.set(fact.link.claim, !fact.isIdentity || unproved.get(fact.link.claim) === true);
    if (fact.isIdentity) return;
    if (!equation) return void (previous = null);
    const before: Derivation | null = previous;
    const { claim } = fact.link;
    const aroundAsides = before && proseAroundAsides(subject, before.fact.link.claim, claim, unproved);
    const prose =
      aroundAsides ?? (before ? proseBetween(subject, before.fact.link.claim, claim) : claim.lead);
    const { cue: written, isNext } = subject.memo.derive(introductionIn, prose);
    // Lines of working are often set with a comma after each. So is a system, but that has several unknowns.
    const isNextLine =
      written === 'lists' &&
      ENDS_LINE.test(prose) &&
      equation.variables.length === 1 &&
      !!before &&
      !isBinding(before.fact) &&
      !/equations|cases|following/i.test(before.prose.slice(-80));
    const cue = isNextLine ? 'none' : written;
    const premises = fact.link.claim.step < 0 ? [] : premisesOf(facts, index);
    previous = {
      fact,
      equation,
      premises,
      isRestatement: restatesOne(equation, premises),
      previous: isNext ? before : null,
      prose,
      followsAside: typeof aroundAsides === 'string',
      cue,
    };
    derivations.push(previous);
  });
  return derivations;
});

function introductionIn(prose: string): { cue: Cue; isNext: boolean } {
  const isNext =
    prose.length < LONGEST_PROSE && !/[=<>]|\\(?:equiv|[lg]eq?)\b/.test(prose.replace(ARROW_OR_SUM, ''));
  const cue = cueOf(prose);
  // "So that works." has concluded before the next line begins.
  return { cue: cue === 'concludes' && /[.!?][\s$\\([]*$/.test(prose) ? 'other' : cue, isNext };
}

export function cueOf(prose: string): Cue {
  const sentence = lastSentence(prose.slice(-LONGEST_PROSE));
  return cues.find(([, pattern]) => pattern.test(sentence))?.[0] ?? 'other';
}

/** The later steps whose equations go on, line by line, from the one at a span. */
export function stepsDerivedFrom(subject: Subject, step: number, span: Span): number[] {
  const derived = new Set<Derivation>();
  for (const derivation of derivationsOf(subject)) {
    const { fact, equation, previous } = derivation;
    const isSlip = fact.link.claim.step === step && overlaps(fact.link.right.span, span);
    const goesOn =
      previous !== null && derived.has(previous) && haveSameVariables(previous.equation, equation);
    if (isSlip || (goesOn && subject.memo.derive(isSoundStep, previous.equation, equation)))
      derived.add(derivation);
  }
  return [...derived].map(({ fact }) => fact.link.claim.step).filter((later) => later > step);
}

/** Whether it only gives a variable a value. */
export function isBinding({ sides: [left, right] }: Fact): boolean {
  return left.kind === 'variable' && isConstant(right);
}

/** Null unless all the claims between two are arithmetic or true identities, such as "Expanding, (x + 1)^2 = ...". */
function proseAroundAsides(
  { claims }: Subject,
  from: Claim,
  to: Claim,
  unproved: ReadonlyMap<Claim, boolean>,
): string | null {
  const count = to.index - from.index - 1;
  if (from.step < 0 || count < 1 || count > MOST_ASIDES || to.step - from.step > MOST_ASIDES) return null;
  const asides = claims.slice(from.index + 1, to.index);
  const isAside = (claim: Claim): boolean =>
    !claim.isPartial &&
    !claim.label &&
    (unproved.get(claim) === false || claim.sides.every(isConstant) || claim.relations.length === 0);
  const hasRelation = asides.some(({ relations }) => relations.length > 0);
  return hasRelation && asides.every(isAside) ? [...asides, to].map(({ lead }) => lead).join(' … ') : null;
}

function proseBetween({ steps }: Subject, from: Claim, to: Claim): string {
  if (from.step === to.step) return to.text.slice(from.span.end, to.span.start);
  if (to.step - from.step > 2) return '='.repeat(LONGEST_PROSE);
  const whole = steps.slice(from.step + 1, to.step).map((step) => step.text);
  return [
    from.step < 0 ? '' : from.text.slice(from.span.end),
    ...whole,
    to.text.slice(0, to.span.start),
  ].join('\n');
}

export function lastSentence(prose: string): string {
  const sentences = prose.split(/(?<=[a-z)\]$²])[.?!]\s+(?=[A-Z])/);
  return sentences
    .slice(
      /[a-z]{3}.*[a-z]{3}/s.test(sentences.at(-1) ?? '') &&
        sentences.length > 1 &&
        !/^(?:This|That|So|We get|Thus)\b/.test(sentences.at(-1) ?? '')
        ? -1
        : -2,
    )
    .join('. ');
}

/** "Solving 2x = 4, we get" takes an equation up, and does not derive it. */
export function takesUp(prose: string): boolean {
  return /\bsolv(?:e|ing)(?: the \w* ?(?:equation|inequality))?[\s$\\(]{1,5}$/i.test(prose);
}
