import type { Span } from '../../text/span';
import { statementCheck, type Statement } from '../words/statement';

const NAME = String.raw`[A-Z][a-z]{0,20}(?: \d{1,2}| [A-Z]\b)?`;
const SWAP = new RegExp(
  String.raw`\b(${NAME}) and (${NAME}) (?:swap|switch|trade|exchange)|\b(${NAME}) (?:swaps|switches|trades|exchanges)(?: \w{1,20})? with (${NAME})`,
  'g',
);
const HOLDING = new RegExp(
  String.raw`(?<=^|[:,;(] ?|\n(?:[-*] )?|\band )(${NAME})(?::| (?:now )?has| ->| →) (?:the |an? )?([^,.;:()\n]{1,60}?)(?=[,.;)\n]|$| and ${NAME}(?::| has| now))`,
  'dg',
);

interface Holding {
  readonly holder: string;
  readonly item: string;
  readonly span: Span;
  readonly itemSpan: Span;
}

export const wrongSwap = statementCheck({
  id: 'wrong-swap',
  severity: 'error',
  summary: 'After two holders swap, the list of who has what does not follow from the list before.',
  example: {
    problem: 'Ines has tea, Omar has milk and Yuki has juice. Ines and Yuki swap drinks. Who has the tea?',
    steps: [
      'At first: Ines: tea, Omar: milk, Yuki: juice.',
      'Ines and Yuki swap drinks: Ines: juice, Omar: tea, Yuki: milk.',
    ],
  },
  advice: 'Have the model name what each of the two holds before it writes the new list.',
  readerFor(subject) {
    if (!/swap|switch|trade|exchange/.test(subject.problem?.text ?? '')) return null;
    const held = new Map<string, string>();
    return (text) => {
      const swaps = [...text.matchAll(SWAP)];
      const [swap] = swaps;
      const holdings = holdingsIn(text, swap ? swap.index + swap[0].length : 0);
      const [a = '', b = ''] = swap?.slice(1).filter(Boolean) ?? [];
      const [itemOfA, itemOfB] = [held.get(a), held.get(b)];
      const isOneList = new Set(holdings.map(({ holder }) => holder)).size === holdings.length;
      let statements: Statement[] = [];
      if (swaps.length === 1 && isOneList && itemOfA !== undefined && itemOfB !== undefined) {
        held.set(a, itemOfB).set(b, itemOfA);
        statements = judge(holdings, held, `After ${a} and ${b} swap`);
      } else if (swap) held.clear();
      for (const { holder, item } of swaps.length > 1 ? [] : holdings) held.set(holder, item);
      return statements;
    };
  },
});

function holdingsIn(text: string, from: number): Holding[] {
  return [...text.matchAll(HOLDING)]
    .filter((match) => match.index >= from)
    .map(({ 0: whole, 1: holder = '', 2: item = '', index }) => {
      const end = index + whole.length;
      return { holder, item, span: { start: index, end }, itemSpan: { start: end - item.length, end } };
    });
}

/** Only an item that is known by exactly that name counts as misplaced. */
function judge(
  holdings: readonly Holding[],
  held: ReadonlyMap<string, string>,
  occasion: string,
): Statement[] {
  const items = new Set(held.values());
  const known = holdings.filter(({ holder, item }) => held.has(holder) && items.has(item));
  const wrong = known.filter(({ holder, item }) => held.get(holder) !== item);
  if (wrong.length === 0) return known.slice(0, 1).map(({ span }) => ({ span, fault: null }));
  return wrong.map(({ holder, item, span, itemSpan }) => {
    const newText = held.get(holder) ?? '';
    const message = `${occasion}, ${holder} has ${newText}, not ${item}.`;
    return { span, fault: { message, correction: { span: itemSpan, newText } } };
  });
}
