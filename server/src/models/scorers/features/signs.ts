import { isMaths, type Token } from './tokens';

/** What tells the kind of a text. */
export interface Signs {
  /** In words and symbols. */
  readonly size: number;
  /** Operators and relations that stand between two operands. */
  readonly operations: number;
  readonly numbers: number;
  readonly variables: number;
  readonly words: number;
  readonly englishWords: number;
  readonly musings: number;
  readonly fences: number;
  readonly codeLines: number;
  readonly lines: number;
  readonly scienceWords: readonly string[];
  readonly financeWords: readonly string[];
}

const SCIENCE_WORDS =
  byForm(`cell protein gene DNA RNA enzyme organism patient symptom disease blood diagnosis muscle nerve
  hormone membrane tissue syndrome chromosome molecule molecular atom atomic electron proton neutron ion mol mole
  molar molarity reaction reactant acid bond compound element gas concentration equilibrium oxygen carbon hydrogen
  nitrogen chemical stoichiometry energy force mass acceleration velocity momentum gravity gravitational wavelength
  frequency wave voltage resistance circuit charge magnetic electric photon particle friction pressure heat temperature
  kinetic nucleus nuclear quantum orbit newton joule physic relativity spectrum isotope conservation`);
const FINANCE_WORDS =
  byForm(`asset liability liabilities equity debt bond coupon dividend yield portfolio stock share
  shareholder investor analyst firm corporation fiscal financial revenue earning income expense operating net cash
  capital depreciation amortization tax market risk volatility maturity option swap hedge futures fund annuity
  premium payoff beta inventory valuation securities exchange currency inflation lease credit loan`);
const SHORTEST_FIELD_WORD = 3;
const ENGLISH = new Set(
  'the of and to is that we this with for it be are from by each can which there has have how what many find if he she'.split(
    ' ',
  ),
);
const MUSINGS = new Set(['wait', 'hmm', 'alternatively']);
/** A minus sign is left out, since it is as often a dash. */
const OPERATORS = new Set('= + * / ^ < > ≤ ≥ ≠ ≈ ≡ mod'.split(' '));
const FIRST_UNSPACED = 0x0e00;
const UNSPACED = /^[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Thai}]/u;
const DRAWING = /\[asy\][^]*?(?:\[\/asy\]|$)/g;
/** A block that names its language, which is not one for maths or for plain text. */
const CODE_BLOCK = /^[ \t]*```(?!math|latex|tex|plain|markdown|asy|output)\w[^]*?(?:```|$(?![^]))/gm;
const CODE_LINE =
  /^[ \t]*(?:(?:def|class|function|fn|func) \w+ ?[(:{<]|(?:import|from|#include|using|package) [\w.<{*]+(?: import| as|;|>|$)|(?:const|let|var|int|public|private|static|void) \w+.*[;{]$|(?:for|while|if|elif) \S.*[\w)\]][:{]$|(?:return|assert|print|SELECT)\b.*[^.]$|[})\]];?$)/gm;

export function signsOf(text: string, tokens: readonly Token[]): Signs {
  let [size, operations, numbers, variables, words, englishWords, musings] = [0, 0, 0, 0, 0, 0, 0];
  const scienceWords: string[] = [];
  const financeWords: string[] = [];
  for (let at = 0, token; (token = tokens[at]); at++) {
    const { kind, text: written } = token;
    // Where no spaces part the words, a token is a whole clause.
    const own =
      kind === 'word' && written.charCodeAt(0) >= FIRST_UNSPACED && UNSPACED.test(written)
        ? written.length / 2
        : 1;
    size += own;
    if (kind === 'number') numbers++;
    else if (kind === 'variable') variables++;
    else if (kind === 'word') {
      words += own;
      if (ENGLISH.has(written)) englishWords++;
      else if (MUSINGS.has(written)) musings++;
    } else if (isOperation(written, tokens[at - 1], tokens[at + 1])) operations++;
    if (written.length < SHORTEST_FIELD_WORD) continue;
    const science = SCIENCE_WORDS.get(written);
    const finance = FINANCE_WORDS.get(written);
    if (science) scienceWords.push(science);
    if (finance) financeWords.push(finance);
  }
  return {
    size,
    operations,
    numbers,
    variables,
    words,
    englishWords,
    musings,
    fences: text.includes('```') ? text.split('```').length - 1 : 0,
    codeLines: codeLinesIn(text.includes('[asy]') ? text.replace(DRAWING, '') : text),
    lines: text.includes('\n') ? text.split('\n').length : 1,
    scienceWords,
    financeWords,
  };
}

/** The signs of several texts as those of one. */
export function joinedSigns(all: readonly Signs[]): Signs {
  const sum = (key: Exclude<keyof Signs, `${'science' | 'finance'}Words`>): number =>
    all.reduce((total, signs) => total + signs[key], 0);
  return {
    size: sum('size'),
    operations: sum('operations'),
    numbers: sum('numbers'),
    variables: sum('variables'),
    words: sum('words'),
    englishWords: sum('englishWords'),
    musings: sum('musings'),
    fences: sum('fences'),
    codeLines: sum('codeLines'),
    lines: sum('lines'),
    scienceWords: all.flatMap(({ scienceWords }) => scienceWords),
    financeWords: all.flatMap(({ financeWords }) => financeWords),
  };
}

function codeLinesIn(text: string): number {
  const blocks = (text.includes('```') && text.match(CODE_BLOCK)) || [];
  const fenced = blocks.length === 0 ? 0 : blocks.join('\n').split('\n').length;
  return Math.max(fenced, text.match(CODE_LINE)?.length ?? 0);
}

function isOperation(symbol: string, before?: Token, after?: Token): boolean {
  if (!OPERATORS.has(symbol) || !before || !after || !isMaths(after)) return false;
  return symbol === '=' || (before.kind !== 'stop' && (isOperand(before) || isOperand(after)));
}

function isOperand({ kind }: Token): boolean {
  return kind === 'number' || kind === 'variable';
}

/** Each word by its singular and its plural. */
function byForm(list: string): Map<string, string> {
  return new Map(list.split(/\s+/).flatMap((word) => [word, `${word}s`].map((form) => [form, word])));
}
