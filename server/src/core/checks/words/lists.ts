// Lists whose length a trace states.
import { CARDINAL, cardinalValue } from '../../maths/number-words';
import { phrase, type Judgement, type Parts, type Phrasing } from './phrasing';

const ITEM = String.raw`(?:-?\d{1,9}(?![\d^]|\.\d)|\(-?\d{1,9}(?:, ?-?\d{1,9}){1,5}\))`;
const MARKS = String.raw`(?:\$| ?\\[()[\]] ?|\\[{}]){0,2}`;
const LIST = String.raw`${MARKS}(?<list>${ITEM}(?:${MARKS}(?:,${MARKS} (?:and )?| and )${MARKS}${ITEM}){3,150})`;
const COUNT = String.raw`(?:exactly |a total of )?(?:\\boxed\{)?(?<count>${CARDINAL})\}?`;
const OPENS = String.raw`(?<=(?:\bare|:)\s{1,3})`;
/** "There are 4 primes" may count some of a list. "Such" and its like point at all of it. */
const OF_THE_LIST = String.raw`(?:such|of them|in (?:all|total)|(?:(?:distinct|unique|different|possible|valid|ordered) ){0,2}(?:numbers|integers|values|pairs|triples|points|solutions|elements|terms|sums|divisors|factors)(?=[.:]| in (?:total|all|this (?:list|range|set))))`;
const ITEMS = /\([^()]*\)|-?\d+/g;

export const COUNTS_A_LIST = /(?:\d\)?\$?, (?:and )?\$?\(?-?\d[^]{0,12}){2}/;

export const LIST_PHRASINGS: readonly Phrasing[] = [
  phrase`${OPENS}${LIST}[.$\\)\]}\s]{1,12}(?:(?:so|thus|therefore|hence|counting these),? )?(?:there are|this gives(?: us)?|that(?:['’]s| is| makes)|we (?:have|find|get))~${COUNT}~${OF_THE_LIST}`,
  phrase`\b(?:there are|has|we have|found)~${COUNT}~(?:[a-z]{2,12} ){0,2}(?:numbers|integers|values|pairs|triples|points|solutions|divisors|factors)(?: in total)?:\s{1,3}${LIST}(?=${MARKS}\.(?![\d.]))`,
].map((pattern) => ({ cue: COUNTS_A_LIST, pattern, judge }));

function judge({ list = '', count = '' }: Parts): Judgement | null {
  const items =
    list
      .replace(/\\[()]/g, '')
      .replaceAll(' ', '')
      .match(ITEMS) ?? [];
  const claimed = cardinalValue(count);
  if (claimed === items.length || claimed === new Set(items).size) return 'holds';
  // A count that is far off is of something else, such as both signs or both orders of each item.
  if (Math.abs(claimed - items.length) > Math.max(1, items.length / 3)) return null;
  return {
    message: `The list has ${items.length} items, not ${claimed}.`,
    right: ['count', String(items.length)],
  };
}
