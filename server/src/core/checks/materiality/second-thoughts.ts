// The words with which a trace questions a result, or leaves a line of thought.
import type { Span } from '../../text/span';
import type { Subject } from '../subject/subject';

const QUESTIONS = new RegExp(
  [
    String.raw`\b(?:that|this|which|it|something)(?:['’]s| is| seems| looks| feels)(?: (?:a bit|a little|way|very|quite))? (?:off|strange|weird|suspicious|wrong)\b(?! of)`,
    String.raw`\b(?:seems|looks|feels)(?: (?:a bit|a little|way|very|quite))? (?:odd|impossible|too (?:high|low|big|large|small))\b`,
    String.raw`\b(?:that|this|which|it) (?:can['’]?t|cannot) be(?: (?:right|correct|true)|[.,!])`,
    String.raw`\b(?:that|this|it) does(?: not|n['’]t) (?:seem|look|sound|feel) (?:right|correct)`,
    String.raw`\bis (?:that|this) (?:really )?(?:right|correct)\?(?! yes)`,
    String.raw`\b(?:wait|hmm+|hold on)[,.!]* (?:no\b|(?:but )?that(?:['’]s| is| does)?(?: not|n['’]t| contradicts| conflicts))`,
    String.raw`\bnot sure (?:about )?(?:that|this)\b|不对|不，应该|不,应该`,
  ].join('|'),
  'i',
);

const GIVES_UP =
  /\b(?:(?:another|different|other|better|simpler|new) (?:approach|method|strategy|tack|route|idea)|start(?:ing)? (?:over|again|afresh)|from scratch|dead end|never ?mind|scrap|abandon|forget (?:that|this|it)|(?:not|n['’]t) (?:seem to )?(?:help\w*|useful|(?:lead|go|gett)\w* (?:\w+ )?anywhere)|(?:leads?|going|getting) nowhere|too (?:messy|complicated|complex|tedious|involved))|换一?[个种]/i;

const REJECTS =
  /\b(?:wait|nope|invalid|discard|reject\w*|contradict\w*|worse|too (?:big|large|small|high|low)|(?:not|n['’]t) (?:an? )?(?:integer|whole|divisible|divide|work|match|valid|zero|equal|possible|perfect)|attend(?:s|ez)?|warte|espera)\b|≠|\bno[.,]|等等|подожди/i;
const TURNS = /\b(?:alternatively|instead|hmm+|maybe|perhaps|try)\b|或者/i;

/** How far after a slip a doubt is still about it. */
const FOLLOW_UP = 160;
/** How many steps after the last use of its numbers a search may say that it leaves them. */
const STEPS_TO_LEAVE = 12;
/** Without thinking tags, a trace that goes on for so many steps is thinking aloud. */
const STEPS_OF_A_SEARCH = 40;

export function isQuestioned(subject: Subject, step: number, span: Span): boolean {
  return QUESTIONS.test(followUpOf(subject, step, span));
}

/** Whether a search rejects the case in hand, or stops to think again, straight after the slip. */
export function isDroppedAtOnce(subject: Subject, step: number, span: Span): boolean {
  return isSearching(subject, step) && REJECTS.test(followUpOf(subject, step, span));
}

/** Whether the trace says that it leaves the work from a slip up to `lastStep`. In a search, it need only turn elsewhere. */
export function isLeftBehind(subject: Subject, step: number, span: Span, lastStep: number): boolean {
  const [signs, reach] = isSearching(subject, step)
    ? [[GIVES_UP, REJECTS, TURNS], STEPS_TO_LEAVE]
    : [[GIVES_UP], 1];
  for (let at = Math.max(step, lastStep - 1); at <= lastStep + reach; at++) {
    const text = subject.steps[at]?.text.slice(at === step ? span.end : 0) ?? '';
    if (signs.some((sign) => sign.test(text))) return true;
  }
  return false;
}

function isSearching({ steps }: Subject, step: number): boolean {
  return steps[step]?.channel === 'thinking' || steps.length - step > STEPS_OF_A_SEARCH;
}

function followUpOf({ steps }: Subject, step: number, span: Span): string {
  const rest = steps[step]?.text.slice(span.end, span.end + FOLLOW_UP) ?? '';
  return `${rest}\n${steps[step + 1]?.text.slice(0, FOLLOW_UP - rest.length) ?? ''}`;
}
