import { countWhile } from '../../../core/text/sorted';
import { attributedQuote } from './quotes';
import { marksIn } from './verdict-words';
import type { Description, WrittenOpinion } from './opinion';

const HEADING =
  /(?:^[ \t#*>-]{0,8}|(?<=[}.][$. ]{1,4}))step (\d+)(?:[*_]{0,2}(?::|\)|\.(?!\d)| [-–—]| ?$)|(?= is [$*]{0,2}(?:\\boxed|(?:in)?correct[.*])))/gim;
const FIELD = /^[ \t*-]{0,6}(quote|instruction|reason|critique|directive|rewrite)[*_]{0,2}:[*_]{0,2}(.*)$/gim;
const SENTENCE_END = /(?<=[.!?])\s+|\n/;
const ADVICE = /\b(?:should|instead)\b/i;
const VERDICT_PHRASE =
  /(?:\b(?:(?:the|this) step|step \d+) )?(?:\bis )?\$?\\{1,2}boxed ?\{\s?(?:\\text(?:bf)?\{)?[a-z]+\s?\}{1,2}\$?\.?|[*_]{0,2}\b(?:verdict|judge?ment)[*_]{0,2}:[*_ ]{0,4}[a-z]*[*_]{0,2}\.?/gi;
const LEADING_MARKUP = /^[\s*_#>:.-]+/;
const SURROUNDING_QUOTES = /^["“'`]|["”'`]$/g;

/** Each verdict belongs to the step whose heading came last before it. */
export function proseOpinions(text: string, isEcho: (written: string) => boolean): WrittenOpinion[] {
  const headings = [...text.matchAll(HEADING)];
  const marks = marksIn(text, isEcho);
  // A model caught in a loop gives thousands of verdicts in one section.
  const descriptions = new Map<string, Description>();
  const described = (start: number, end = text.length): Description => {
    const description = descriptions.get(`${start}-${end}`) ?? descriptionOf(text.slice(start, end));
    descriptions.set(`${start}-${end}`, description);
    return description;
  };
  return marks.map((mark, position) => {
    const passed = countWhile(headings, ({ index }) => index <= mark.offset);
    const heading = headings[passed - 1];
    if (heading) {
      const section = described(heading.index + heading[0].length, headings[passed]?.index);
      return { ...mark, ...section, step: Number(heading[1]) - 1 };
    }
    const start = position === 0 ? 0 : text.indexOf('\n', marks[position - 1]?.offset);
    const end = position === marks.length - 1 ? text.length : text.indexOf('\n', mark.offset);
    return { ...mark, ...(start < 0 || end <= start ? described(0) : described(start, end)), step: null };
  });
}

/** What the prose around a verdict says: its labelled lines if it has them, else its sentences. */
export function descriptionOf(section: string): Description {
  const fields = new Map(
    Array.from(section.matchAll(FIELD), ([, name = '', value = '']) => [name.toLowerCase(), value.trim()]),
  );
  const field = (name: string): string | null => fields.get(name)?.replace(VERDICT_PHRASE, '').trim() || null;
  const prose = section.replace(FIELD, '').replace(VERDICT_PHRASE, '').replace(LEADING_MARKUP, '').trim();
  const reason = field('reason') ?? field('critique') ?? prose;
  return {
    quote: field('quote')?.replace(SURROUNDING_QUOTES, '') ?? attributedQuote(section),
    reason,
    instruction: field('instruction'),
    directive: field('directive') ?? reason.split(SENTENCE_END).findLast((each) => ADVICE.test(each)) ?? null,
    rewrite: field('rewrite'),
    reasoning: reason === prose ? '' : prose,
    calculations: [],
  };
}
