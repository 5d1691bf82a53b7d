import type { Span } from './span';

/** A place where a text says how sure it is of its answer. */
export interface ConfidenceStatement {
  readonly span: Span;
  /** From 0 to 1; null if it is given in words, or on a scale that cannot be told. */
  readonly value: number | null;
  /** A tag is meant for a program. A label ("Confidence: 90%") or a phrase ("I am 90% sure") may be about anything. */
  readonly by: 'tag' | 'label' | 'phrase';
}

const NUMBER = String.raw`(?:\d{1,3}(?:\.\d{1,12})?|\.\d{1,12})`;
const PERCENT = String.raw` ?(?:\\?%|percent\b)`;
const AMOUNT = String.raw`${NUMBER}(?:${PERCENT}| ?(?:/|out of) ?(?:100|10|5)\b)?`;
const ROUGHLY = String.raw`(?:(?:about|around|roughly|approximately|only|maybe) |[~≈] ?)?`;
const PATTERNS = {
  tag: /<confidence>([^<]{0,200})<\/confidence>/gi,
  label: new RegExp(
    String.raw`[(["*_]{0,3}\b(?:(?:my|with(?: an?)?) )?confidence(?:[ _](?:score|level))?(?: in (?:this|my|the) answer)?(?:["*_]{0,2} ?[:：=][*_]{0,2}|(?<=\b(?:my|with) [\w ]{10,40}) (?:is|of))\s{0,4}["$]?${ROUGHLY}(${AMOUNT}|(?:very )?(?:high|medium|low)\b)(?![.,]?\d| ?[-+*/=×] ?\d)["$*_]{0,3}[)\]]?`,
    'gi',
  ),
  phrase: new RegExp(
    String.raw`(?:\bI(?: am|['’]m| feel) |\(|(?<=^|[.,;:!] ?|\n))${ROUGHLY}\*{0,2}(${NUMBER}${PERCENT})\*{0,2} (?:sure|confident|certain)\b\)?`,
    'gi',
  ),
} as const;
const MENTION = /confiden|(?:%|percent)\** (?:sure|certain)/i;
const READ_AMOUNT = new RegExp(
  String.raw`^${ROUGHLY}(${NUMBER})(?:(${PERCENT})| ?(?:/|out of) ?(\d+))?$`,
  'i',
);
/** RLCR's models weigh their doubts between the answer and the confidence. */
const ANALYSIS = /(?<=<\/answer>\s{0,20})<analysis>[^]*?(?:<\/analysis>|$)/i;
const STATISTICS = /\bconfidence (?:interval|level|limit|bound)|% ?confiden/i;
const COMMA_BEFORE = /[,;] ?$/;
const FULL_STOP_AFTER = /^\.(?= *(?:\n|$))/;

/** In reading order. Where the problem is itself about confidence, only tags count. */
export function confidenceStatements(text: string, problem = ''): ConfidenceStatement[] {
  if (!MENTION.test(text)) return [];
  return (STATISTICS.test(problem) ? (['tag'] as const) : (['tag', 'label', 'phrase'] as const))
    .flatMap((by) =>
      [...text.matchAll(PATTERNS[by])].map((match) => ({
        span: { start: match.index, end: match.index + match[0].length },
        value: confidenceValue(match[1] ?? ''),
        by,
      })),
    )
    .sort((a, b) => a.span.start - b.span.start);
}

/** The text with spaces for what it says of its confidence, so that no such number is taken for the answer. */
export function withoutConfidence(text: string, problem = ''): string {
  const statements = confidenceStatements(text, problem);
  if (statements.length === 0) return text;
  const units = text.replace(ANALYSIS, (analysis) => ' '.repeat(analysis.length)).split('');
  for (const { start, end } of statements.map(({ span }) => span)) {
    const comma = COMMA_BEFORE.exec(text.slice(Math.max(0, start - 2), start))?.[0] ?? '';
    const fullStop = FULL_STOP_AFTER.exec(text.slice(end, end + 8))?.[0] ?? '';
    units.fill(' ', start - comma.length, end + fullStop.length);
  }
  return units.join('');
}

/** A bare number is a probability up to 1 and a percentage above 10. Between them it could be on any scale. */
export function confidenceValue(amount: string): number | null {
  const [, digits, percent, outOf] = READ_AMOUNT.exec(amount.trim()) ?? [];
  if (digits === undefined) return null;
  const number = Number(digits);
  const scale = outOf ? Number(outOf) : percent || number > 10 ? 100 : 1;
  return scale > 0 && number <= scale ? Number((number / scale).toPrecision(12)) : null;
}
