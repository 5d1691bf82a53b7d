import type { Span } from '../text/span';
import type { Reasoning } from '../trace/trace';

const markup = String.raw`(?:[\s$*"'“”:(]|\\[([]|\\\]|\\\)|\\text\{|\\quad|\\[,;! ])*`;

/** Words that make the claim right after them a hypothesis, a wish or someone else's. */
const supposes = new RegExp(
  String.raw`\b(?:if|whether|unless|suppos(?:e|ing)|assum(?:e|ing)|pretend|imagine|try(?:ing)?|maybe|perhaps|needs?|wants?|requir(?:es?|ing)|does|could|can|would (?:mean|imply|need|force|say)|should (?:have|get)|claim(?:s|ed)?|sa(?:ys?|id)|stat(?:es|ed|ement)|thought|thinks?|wrote|instead of|rather than|not|false|mistake|error|wrongly|mistakenly|incorrectly)(?: (?:that|is|was|to have|we (?:have|had)))?${markup}$`,
  'i',
);
const asksIs = new RegExp(String.raw`(?:^|[.?!,:]\s)(?:so |but |and )?is(?: it true that)?${markup}$`, 'i');

/** Words soon after a claim that deny it. */
const denies =
  /\b(?:false|untrue|absurd|nonsens\w*|contradict\w*|impossible|inconsistent|incorrect|invalid|wrong|nope|fails?|no (?:real |integer |valid )?solutions?|no good|mistake|oops|discard\w*|reject\w*|extraneous)\b|(?:\bnot|n['’]t|\bnever|\bcannot) (?:\w+ )?(?:true|right|correct|possible|valid|equal|the case|holds?|works?|match\w*|satisf\w+|a (?:valid )?solution|make sense|happen|add up)|(?:^|[\s(,.:])no(?:[.,!)]|$)|[✗✘❌]/i;

/** A line that breaks off, or a question. */
const breaksOff =
  /^(?:[\s$*)}]|\\\)|\\\])*(?:[a-z ]{0,20}\?|(?:\.{2,}|…|[,.(—–-])?\s*(?:but )?(?:wait|hold on|no\b|hmm+,? no|oh,? wait|sorry))/i;

const LEAD = 60;
const FOLLOW_UP = 140;

/** Whether the trace only tries, supposes, questions or denies what a span of a step says. */
export function isTentative({ steps }: Reasoning, step: number, span: Span): boolean {
  const text = steps[step]?.text ?? '';
  const before = text.slice(Math.max(0, span.start - LEAD), span.start);
  const rest = text.slice(span.end, span.end + FOLLOW_UP);
  return (
    supposes.test(before) || asksIs.test(before) || breaksOff.test(rest) || denies.test(nextSentences(rest))
  );
}

/** Whether the next step opens by denying what a step ends with. */
export function isDeniedNext({ steps }: Reasoning, step: number, span: Span): boolean {
  const rest = steps[step]?.text.slice(span.end, span.end + FOLLOW_UP) ?? '';
  return denies.test(
    nextSentences(`${rest}\n${steps[step + 1]?.text.slice(0, FOLLOW_UP - rest.length) ?? ''}`),
  );
}

/** The rest of the claim's sentence, and the one after it. */
function nextSentences(text: string): string {
  return /^(?:[^]*?[.!?](?=\s|$)){2}/.exec(text)?.[0] ?? text;
}
