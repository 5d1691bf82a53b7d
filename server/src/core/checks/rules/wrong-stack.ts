import { statementCheck, type Statement } from '../words/statement';

const PARTNER: Readonly<Partial<Record<string, string>>> = { ')': '(', ']': '[', '}': '{', '>': '<' };
const BRACKET = /[()[\]{}<>]/g;
const BRACKETS = String.raw`[()[\]{}<>](?: ?[()[\]{}<>]){0,400}`;
const INPUT = new RegExp(String.raw`(?:^|: ?|\n)["\x60]?(${BRACKETS})["\x60.]{0,2}$`);
const STACK = String.raw`stack(?::| is(?: now)?| becomes| =) ?["\x60]?(?<stack>empty|${BRACKETS})`;
/** A move, such as `( ; stack: [ (`, or the stack that is left at the end. */
const MOVE_OR_END = new RegExp(
  String.raw`(?:^(?:(?:read|push|pop|process) )?["'\x60]?(?<symbol>[()[\]{}<>])["'\x60]? ?(?:[;:,]|->|→) ?|\bfinal )${STACK}`,
  'dgim',
);

export const wrongStack = statementCheck({
  id: 'wrong-stack',
  severity: 'error',
  summary: 'In matching brackets, a symbol is misread, or the stack does not follow from the one before.',
  example: {
    problem: 'Close the brackets: [ ( )',
    steps: ['[ ; stack: [', '( ; stack: [ (', ') ; stack: empty'],
  },
  advice: 'Have the model number the symbols of the input, or give it a tool that keeps the stack.',
  isCumulative: true,
  readerFor(subject) {
    const input = INPUT.exec(subject.problem?.text.trim() ?? '')?.[1]?.match(BRACKET);
    if (!input) return null;
    let stack: readonly string[] = [];
    let position = 0;
    return (text) =>
      [...text.matchAll(MOVE_OR_END)].map((match): Statement => {
        const symbol = match.groups?.symbol;
        const written = match.groups?.stack?.match(BRACKET) ?? [];
        const misread = misreading(symbol, input, position++);
        stack = symbol ? moved(stack, symbol) : stack;
        const span = { start: match.index, end: match.index + match[0].length };
        if (misread !== null) return { span, fault: { message: misread, correction: null } };
        if (written.join('') === stack.join('')) return { span, fault: null };
        const [start = 0, end = 0] = match.indices?.groups?.stack ?? [];
        const message = `The stack here is ${shown(stack)}, not ${shown(written)}.`;
        return { span, fault: { message, correction: { span: { start, end }, newText: shown(stack) } } };
      });
  },
});

/** Without a symbol, the trace says that it has reached the end. */
function misreading(symbol: string | undefined, input: readonly string[], position: number): string | null {
  const expected = input[position];
  if (symbol === expected) return null;
  if (expected === undefined) return `The input has only ${input.length} symbols, and all have been read.`;
  if (symbol === undefined) return `Only ${position} of the input's ${input.length} symbols have been read.`;
  return `Symbol ${position + 1} of the input is "${expected}", not "${symbol}".`;
}

function moved(stack: readonly string[], symbol: string): readonly string[] {
  return PARTNER[symbol] ? stack.slice(0, -1) : [...stack, symbol];
}

function shown(stack: readonly string[]): string {
  return stack.length > 0 ? stack.join(' ') : 'empty';
}
