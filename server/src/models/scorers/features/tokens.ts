import { unstyled } from './unstyled';

/** A word, number, variable or symbol, the same whether it was written in LaTeX, Unicode or plain text. */
export interface Token {
  readonly kind: 'word' | 'number' | 'variable' | 'symbol' | 'stop';
  readonly text: string;
}

/** Tokens past this many in one text are not read, which bounds the work on a pasted blob. */
export const MAX_TOKENS = 4000;

const LAYOUT = /\\(?:begin|end)\{[a-z*]{1,12}\}|\\[()[\],;:! \\]|\{,\}/g;
const TOKEN =
  /\d{1,3}(?:,\d{3}){1,6}(?!\d)(?:\.\d+)?|\d+(?:\.\d+)?|\.\d+|\\[a-zA-Z]+|\p{L}[\p{L}\p{M}]*(?:['’][a-z]{1,2}\b)?|\.\.\.|[<>!]=|[^\s${}&"'’“”\\#]/gu;
const PLAIN_WORD = /^[a-z]{2,}$/;
const POINTS = /^[A-Z]{2,4}$/;
const LETTER = /^\p{L}/u;
const DIGIT = /^\.?\d/;

const SPELLINGS: Readonly<Record<string, string>> = {
  '': '\\left \\right \\text \\textbf \\textit \\mathrm \\mathbf \\mathbb \\operatorname \\quad \\qquad \\displaystyle \\overline \\big \\Big',
  '*': '\\times \\cdot × · ⋅',
  '/': '\\div \\frac \\dfrac \\tfrac ÷',
  '-': '− –',
  '^': '² ³',
  '≤': '\\le \\leq \\leqslant <=',
  '≥': '\\ge \\geq \\geqslant >=',
  '≠': '\\ne \\neq !=',
  '≈': '\\approx',
  '≡': '\\equiv',
  '⇒': '\\implies \\Rightarrow \\rightarrow \\to \\iff →',
  '…': '\\ldots \\cdots \\dots ...',
  '√': '\\sqrt sqrt',
  '∑': '\\sum \\prod \\int',
  '∠': '\\angle \\triangle',
  '°': '\\circ',
  '±': '\\pm',
  '⌊': '\\lfloor \\lceil',
  π: '\\pi pi',
  mod: '\\pmod \\bmod \\mod mod',
  trig: '\\sin \\cos \\tan \\cot \\sec \\csc sin cos tan',
  log: '\\log \\ln log ln',
};
/** Tokens that need no reading. Most of a formula is made of them. */
const FIXED = new Map<string, Token>([
  ...Object.entries(SPELLINGS).flatMap(([text, spellings]) =>
    spellings.split(' ').map((spelling) => [spelling, { kind: 'symbol', text }] as const),
  ),
  ...'= + - * / ^ _ ( ) [ ]'.split(' ').map((text) => [text, { kind: 'symbol', text }] as const),
  ...'. , : ; ?'.split(' ').map((text) => [text, { kind: 'stop', text }] as const),
]);

export function tokensOf(text: string): Token[] {
  if (text === '') return [];
  const tokens: Token[] = [];
  const plain = unstyled(text).replace(LAYOUT, (layout) => (layout === '{,}' ? ',' : ' '));
  for (const written of plain.match(TOKEN) ?? []) {
    const token = FIXED.get(written) ?? classify(written);
    if (token.text !== '' && tokens.push(token) === MAX_TOKENS) break;
  }
  return tokens;
}

export function isMaths({ kind }: Token): boolean {
  return kind !== 'word' && kind !== 'stop';
}

function classify(written: string): Token {
  if (PLAIN_WORD.test(written)) return { kind: 'word', text: written };
  if (DIGIT.test(written)) return { kind: 'number', text: String(Number(written.replaceAll(',', ''))) };
  if (!LETTER.test(written)) return { kind: 'symbol', text: written };
  if (written !== 'I' && (written.length === 1 || POINTS.test(written)))
    return { kind: 'variable', text: written };
  return { kind: 'word', text: written.toLowerCase().replace('’', "'") };
}
