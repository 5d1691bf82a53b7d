import { ORDINAL, ordinalValue } from '../../maths/number-words';

/** A puzzle that puts a few things in a row. Places count from 0 at the scale's low end. */
export interface LineUp {
  readonly items: readonly string[];
  readonly clues: readonly Clue[];
}

export interface Clue {
  readonly text: string;
  readonly item: number;
  /** Its place, or the item that it must be below or above. */
  readonly demand: { readonly place: number } | { readonly below: number } | { readonly above: number };
}

/** For each item, the places that it can have. */
export type Places = readonly ReadonlySet<number>[];

const LOW = String.raw`left(?:most)?|first|above|ahead|before|earl(?:ier|iest)|old(?:er|est)|cheap(?:er|est)|(?:less|least) expensive|short(?:er|est)|light(?:er|est)|small(?:er|est)`;
const HIGH = String.raw`right(?:most)?|last|below|behind|after|lat(?:er|est)|(?:new|young)(?:er|est)|(?:more|most) expensive|tall(?:er|est)|heav(?:ier|iest)|larg(?:er|est)`;
const POLE = new RegExp(String.raw`\b(?:(${LOW})|${HIGH})\b`, 'i');
const RELATION = new RegExp(
  String.raw`^(?:is|are|finished|came) (?:to the )?(?:${LOW}|${HIGH})(?: of| than)?(?: the)?$`,
  'i',
);
const RANK = new RegExp(
  String.raw`^(?:is|are|finished|came) (?:the )?(?:(${ORDINAL})(?:[- ](?:from the |to[- ])?(${LOW}|${HIGH}))?|(${LOW}|${HIGH}))$`,
  'i',
);
const ROSTER = /\b(?:three|four|five|six|seven) [a-z]+: ([^.\n]{5,300})\./;
const MAX_ITEMS = 7;
const MAX_CLUES = 30;

/** Null unless every sentence about the items is understood, since a missed clue could change what follows. */
export function readLineUp(problem: string): LineUp | null {
  const roster = ROSTER.exec(problem);
  const items = roster?.[1]?.split(/,? and |, /).map((item) => item.replace(/^(?:an?|the) /, '')) ?? [];
  if (!roster || items.length < 3 || items.length > MAX_ITEMS) return null;
  const [body = ''] = problem
    .slice(roster.index + roster[0].length)
    .split(/\bQ:|\bOptions:|\bWh(?:o|ich|at)\b/, 1);
  const sentences = body
    .split(/[.\n]/)
    .map((sentence) => sentence.replace(/^[\s-]+/, '').trim())
    .filter(Boolean);
  const clues = sentences.slice(0, MAX_CLUES).flatMap((sentence) => readClue(sentence, items) ?? []);
  return clues.length > 0 && clues.length === sentences.length ? { items, clues } : null;
}

/** Whether the first pole that the text names, as "left" in "from left to right", is the low one. */
export function startsLow(text: string): boolean | null {
  const pole = POLE.exec(text.replace(/\b(most|least) to\b/, '$1 expensive to'));
  return pole && pole[1] !== undefined;
}

export function itemNamed(text: string, items: readonly string[]): number {
  const name = text.toLowerCase().replace(/^the /, '');
  return items.findIndex((item) => item.toLowerCase() === name);
}

/** Tries every order that the clues allow, which is at most 7! of them. */
export function possiblePlaces(count: number, clues: readonly Clue[]): Places {
  const places = Array.from({ length: count }, () => new Set<number>());
  const placeOf: number[] = [];
  const isMet = ({ item, demand }: Clue): boolean => {
    const place = placeOf[item];
    if (place === undefined) return true;
    if ('place' in demand) return place === demand.place;
    return 'below' in demand
      ? place < (placeOf[demand.below] ?? count)
      : place > (placeOf[demand.above] ?? -1);
  };
  const extend = (): void => {
    if (placeOf.length === count) placeOf.forEach((place, item) => places[item]?.add(place));
    for (let place = 0; place < count; place++) {
      if (placeOf.includes(place)) continue;
      placeOf.push(place);
      if (clues.every(isMet)) extend();
      placeOf.pop();
    }
  };
  extend();
  return places;
}

function readClue(text: string, items: readonly string[]): Clue | null {
  const sentence = text.toLowerCase().replace(/^the /, '');
  const item = items.findIndex((name) => sentence.startsWith(`${name.toLowerCase()} `));
  const other = items.findIndex((name) => sentence.endsWith(` ${name.toLowerCase()}`));
  if (item < 0) return null;
  const predicate = sentence.slice(items[item]?.length, sentence.length - (items[other]?.length ?? 0)).trim();
  if (other >= 0)
    return RELATION.test(predicate)
      ? { text, item, demand: startsLow(predicate) ? { below: other } : { above: other } }
      : null;
  const rank = RANK.exec(predicate);
  if (!rank) return null;
  const offset = rank[1] ? ordinalValue(rank[1]) - 1 : 0;
  return {
    text,
    item,
    demand: { place: startsLow(rank[2] ?? rank[3] ?? 'first') ? offset : items.length - 1 - offset },
  };
}
