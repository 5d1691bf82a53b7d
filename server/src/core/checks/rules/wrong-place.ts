import { ORDINAL, ordinalName, ordinalValue } from '../../maths/number-words';
import {
  itemNamed,
  possiblePlaces,
  readLineUp,
  startsLow,
  type Clue,
  type LineUp,
  type Places,
} from '../words/line-up';
import { phrase } from '../words/phrasing';
import { statementCheck, type Statement } from '../words/statement';

const ROW = /\bfrom ([a-z ]{3,20} to [a-z ]{3,20})(?:, the order is)?:([^.\n]{1,600})/gi;
const PLACING = phrase`(?<rank>${ORDINAL}) is (?<name>[a-z ]{2,30}?)(?=,|$)`;

export const wrongPlace = statementCheck({
  id: 'wrong-place',
  severity: 'error',
  summary: 'In a puzzle about order, something is put in a place that the clues rule out.',
  example: {
    problem:
      'A shelf holds three jars: a red jar, a tall jar, and a round jar. The tall jar is the second from the right. The red jar is the rightmost. Which is leftmost?',
    steps: [
      'So from left to right: first is the tall jar, then second can be any jar, then third is the red jar.',
    ],
  },
  advice:
    'Have the model number the places from one end, and test each clue against the order before it goes on.',
  isCumulative: true,
  readerFor(subject) {
    const lineUp = readLineUp(subject.problem?.text ?? '');
    const places = lineUp && possiblePlaces(lineUp.items.length, lineUp.clues);
    if (!lineUp || !places?.[0]?.size) return null;
    const cited: Clue[] = [];
    const judged = new Set<string>();
    return (text) => {
      cited.push(
        ...lineUp.clues.filter((clue) => !cited.includes(clue) && text.includes(clue.text.slice(1))),
      );
      return placingsIn(text, lineUp)
        .filter(({ item, place }) => judged.size < judged.add(`${item} ${place}`).size)
        .map((placing) => judge(placing, lineUp, places, cited));
    };
  },
});

interface Placing {
  readonly span: Statement['span'];
  readonly item: number;
  readonly place: number;
  /** The ordinal of a place in the direction that the step counts. */
  rankOf(place: number): string;
}

function placingsIn(text: string, { items }: LineUp): Placing[] {
  return [...text.matchAll(ROW)].flatMap(({ 0: whole, 1: direction = '', 2: row = '', index }) => {
    const isLowFirst = startsLow(direction);
    const asCounted = (place: number): number => (isLowFirst ? place : items.length - 1 - place);
    return [...row.matchAll(PLACING)].flatMap((match): Placing[] => {
      const item = itemNamed(match.groups?.name ?? '', items);
      if (isLowFirst === null || item < 0) return [];
      const start = index + whole.length - row.length + match.index;
      const place = asCounted(ordinalValue(match.groups?.rank ?? '') - 1);
      return [
        {
          span: { start, end: start + match[0].length },
          item,
          place,
          rankOf: (other) => ordinalName(asCounted(other) + 1),
        },
      ];
    });
  });
}

function judge(placing: Placing, { items }: LineUp, places: Places, cited: readonly Clue[]): Statement {
  const { span, item, place } = placing;
  const name = items[item] ?? '';
  const allowed = [...(places[item] ?? [])];
  if (!allowed.includes(place)) {
    const ranks = allowed.map((other) => placing.rankOf(other)).join(' or ');
    return {
      span,
      fault: {
        message: `By the clues, "${name}" is ${ranks}, not ${placing.rankOf(place)}.`,
        correction: null,
      },
    };
  }
  const isPinned = cited.some((clue) => clue.item === item && 'place' in clue.demand);
  if (isPinned || cited.length === 0 || possiblePlaces(items.length, cited)[item]?.size === 1)
    return { span, fault: null };
  return {
    span,
    fault: {
      message: `The clues used so far do not settle where "${name}" goes.`,
      correction: null,
      isDoubt: true,
    },
  };
}
