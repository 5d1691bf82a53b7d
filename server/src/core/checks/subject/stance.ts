import { textAt, type Span } from '../../text/span';
import type { Reasoning } from '../../trace/trace';

const markup = String.raw`(?:[\s$*"'“”:(]|\\[([]|\\\]|\\\)|\\text\{|\\quad|\\[,;! ])*`;

/** Words that make the claim right after them a hypothesis, a wish or someone else's. */
const supposes = new RegExp(
  String.raw`\b(?:if|whether|unless|suppos(?:e|ing)|assum(?:e|ing)|pretend|imagine|try(?:ing)?|maybe|perhaps|does|could|can|would (?:mean|imply|force|say)|should (?:have|get)|claim(?:s|ed)?|sa(?:ys?|id)|stat(?:es|ed|ement)|thought|thinks?|believe[sd]?|argue[sd]?|insist(?:s|ed)?|wrote|tempt\w+ to \w+|asks? about|according to the (?:student|user|author|claim),|instead of|rather than|no way|(?:not|n['’]t) (?:true|the case)|not|false|mistake|error|wrongly|mistakenly|incorrectly)(?: (?:that|is|was|to have|we (?:have|had)))?${markup}$`,
  'i',
);
/** "We need 2 + 3 > 7" sets a condition, but "she needs 6 * 14 = 84 figs" states an amount. */
const demands = new RegExp(
  String.raw`\b(?:needs?|wants?|requir(?:es?|ing))(?: (?:that|is|was|to have|we (?:have|had)))?${markup}$`,
  'i',
);
const endsInAmount =
  /= ?(?:[$€£][\d,.]+\n|[\d,.]+\n (?!(?:to|for|so|but|which|and|or|in|if|as|because|since|here|mod\w*|exactly|instead|too)\b)[a-z]{2})/;
const asksIs = new RegExp(String.raw`(?:^|[.?!,:]\s)(?:so |but |and )?is(?: it true that)?${markup}$`, 'i');

/** Words soon after a claim that deny it. */
const denies =
  /\b(?:false|untrue|absurd|nonsens\w*|contradict\w*|impossible|inconsistent|(?<!(?:\d|questions|answers) )(?:incorrect|wrong)(?! (?:answers|questions))|invalid|violat\w+|nope|fails?|no (?:real |integer |valid )?solutions?|no good|mistake|oops|discard\w*|reject\w*|extraneous)\b|(?:\bnot|n['’]t|\bnever|\bcannot) (?:\w+ )?(?:true|right|correct|possible|valid|equal|the case|so(?=[.,;])|met\b|holds?|works?|match\w*|satisf\w+|a (?:valid )?solution|make sense|happen|add up)|(?:^|[\s(,.:])no(?:[.,!)]|$)|[✗✘❌]/i;

/** After "2 ≠ 3", words such as "does not work" agree with the claim. */
const isNegative = /≠|!=|\\neq?\b|∤|\\nmid/;
const deniesNegative = /\b(?:false|untrue|absurd|incorrect|wrong|mistake|oops|contradict\w*)\b/i;

/** A line that breaks off, or a question. */
const breaksOff =
  /^(?:[\s$*)}]|\\\)|\\\])*(?:[a-z ]{0,20}\?|(?:\.{2,}|…|[,.(—–-])?\s*(?:but )?(?:wait|hold on|no\b|hmm+,? no|oh,? wait|sorry|I meant?\b))/i;

const opensOwnCase = /^\W*(?:\d+, ?\d|(?:case|for|if|next|second|third)\b)/i;

const closingRemark = /\([a-z ]{2,30}\)$/i;

const affirms = /\b(?:yes|indeed|correct|right|true|agree)\b/i;

const confirms = /^(?:[\s$*,(]|\\[)\]])*(?:which is )?(?:true|correct)\b(?! (?:only|if|when))/;

const LONG_THINKING = 20;
const LEAD = 60;
const CLAUSE = 40;
const SHORTEST_QUOTATION = 5;
const FOLLOW_UP = 140;

/** Whether the trace only tries, supposes, questions or denies what a span of a step says. */
export function isTentative({ problem, steps }: Reasoning, step: number, span: Span): boolean {
  const text = steps[step]?.text ?? '';
  const before = text.slice(Math.max(0, span.start - LEAD), span.start);
  const rest = text.slice(span.end, span.end + FOLLOW_UP);
  const claim = textAt(text, span);
  if (confirms.test(rest) && !supposes.test(before)) return false;
  return (
    supposes.test(before) ||
    (demands.test(before) && !endsInAmount.test(`${claim}\n${rest}`)) ||
    (asksIs.test(before) && !(/, is\W*$/.test(before) && !rest.includes('?'))) ||
    breaksOff.test(rest) ||
    // Thinking that is cut off may stop in the middle of a number.
    (rest === '' &&
      step === steps.length - 1 &&
      step >= LONG_THINKING &&
      steps[step]?.channel === 'thinking') ||
    (!isMidWorking(text, span) &&
      denialOf(claim).test((closingRemark.exec(claim)?.[0] ?? '') + nextSentences(rest))) ||
    (isQuotedFrom(problem?.text ?? '', claim) && !affirms.test(before + nextSentences(rest)))
  );
}

/** Whether the next step opens by denying what a step ends with. */
export function isDeniedNext({ steps }: Reasoning, step: number, span: Span): boolean {
  const text = steps[step]?.text ?? '';
  const rest = text.slice(span.end, span.end + FOLLOW_UP);
  const next = steps[step + 1]?.text.slice(0, FOLLOW_UP - rest.length) ?? '';
  // A step that opens with a case of its own denies that one.
  const claim = textAt(text, span);
  return (
    !opensOwnCase.test(next) &&
    !isMidWorking(text, span) &&
    denialOf(claim).test(nextSentences(`${rest}\n${next}`))
  );
}

/**
 * A trace that works something out and then rejects the result still asserts the working. Where the chain ends, the
 * denial may be of its last link, unless another clause comes first.
 */
function isMidWorking(text: string, span: Span): boolean {
  const [before, after] = [
    text.slice(Math.max(0, span.start - 4), span.start),
    text.slice(span.end, span.end + CLAUSE),
  ];
  const claim = textAt(text, span);
  const isUsedFirst = /[=<>]/.test(after.split(denies)[0] ?? '') && !/(?<![\\a-z])[a-z]/i.test(claim);
  return (
    /=\s*$/.test(before) && (/^[\s\\[\]&]*=/.test(after) || isUsedFirst) && !/ (?:which|to) /.test(claim)
  );
}

function denialOf(claim: string): RegExp {
  return isNegative.test(claim) ? deniesNegative : denies;
}

/** A problem may put a false claim up for review, and a step has to repeat it to discuss it. */
function isQuotedFrom(problem: string, claim: string): boolean {
  const at = claim.length >= SHORTEST_QUOTATION && /\d ?[=<>] ?\d/.test(claim) ? problem.indexOf(claim) : -1;
  return (
    at >= 0 && !/[a-z]/i.test(claim) && !/\d/.test(problem.charAt(at - 1) + problem.charAt(at + claim.length))
  );
}

/** The rest of the claim's sentence, and the one after it. */
function nextSentences(text: string): string {
  return /^(?:[^]*?[.!?](?=\s|$)){2}/.exec(text)?.[0] ?? text;
}
