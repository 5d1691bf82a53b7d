import type { Span } from '../../text/span';
import { meaningOfLetters } from './letters';
import { functionNames, greekLetters, notation, spacing, styleCommands, textCommands } from './notation';
import { findRegions } from './regions';
import { endsOperand, is, type Meaning, type Token, type TokenKind } from './token';

/** Longer numbers are left unread, which bounds the cost of exact arithmetic. */
export const LONGEST_NUMBER = 200;

export function tokenize(text: string): Token[] {
  const lexer = new Lexer(text);
  let position = 0;
  findRegions(text).forEach((region, index) => {
    lexer.scan({ start: position, end: region.start }, 0);
    const followsRegion = position > 0 && text.slice(position, region.start).trim() === '';
    if (region.kind !== 'inline' || followsRegion) lexer.endLine(region.start);
    if (region.kind !== 'code') lexer.scan(region.inner, index + 1);
    if (region.kind !== 'inline') lexer.endLine(region.end);
    position = region.end;
  });
  lexer.scan({ start: position, end: text.length }, 0);
  return lexer.tokens;
}

/** For text that is known to be maths throughout, such as the inside of `\boxed{}`. */
export function tokenizeMaths(text: string): Token[] {
  const lexer = new Lexer(text.replace(/\$|(?<!\\)\\[()[\]]/g, (mark) => ' '.repeat(mark.length)));
  lexer.scan({ start: 0, end: text.length }, 1);
  return lexer.tokens;
}

/** One as it is drawn: a keycap, a flag, or pictures joined with their tones. */
const EMOJI = String.raw`(?:\d\ufe0f?\u20e3|\p{RI}{2}|\p{ExtPict}(?:\ufe0f|\p{EMod}|\u200d\p{ExtPict}){0,9})`;

const patterns = {
  space: /(?:[^\S\n]|~(?!\s?\d)|\\ |[$€£¥₹\u200b]|\ufe0f)+/y,
  lineMarker:
    /(?:[ \t]*(?:[-*•>]|#{1,6}|\d{1,3}[.)]|\(?[a-z]\))[ \t]+){0,3}(?:\**Step \d+\**[:.)]?(?: -)?)?/iy,
  calculatorNote: /<<[^<>\n]{1,200}>>/y,
  /** Emoji that lead to words or a claim. Not those that calculate, or that mark a claim as false. */
  openingEmoji: new RegExp(
    String.raw`(?![➕➖➗✖🟰❌❎🚫])${EMOJI}(?: ?${EMOJI}){0,4}(?= ?(?:[\p{L}\d$€£\\]|\*\*)| \()`,
    'uy',
  ),
  closingEmoji: new RegExp(String.raw`(?<=\s)${EMOJI}(?: ?${EMOJI}){0,4}(?=[.!]?(?:\n|$))`, 'uy'),
  arrowEmoji: /➡|👉\p{Emoji_Modifier}?/uy,
  tableRow: /(?=\| [^\n]{1,2000} \|(?:\n|$))/y,
  codeNumber: /0(?:x[\da-fA-F]{2,}|b[01]+)\b/y,
  /** Only after "mol" or "g", where `H2` is a substance and not a variable. */
  substance: /(?<=\d (?:mol|moles?|g|grams?) (?:of )?)(?:[A-Z][a-z]?[\d₀-₉]{0,2}){1,8}(?![\p{L}\d(_])/uy,
  groupedNumber: /[1-9]\d{0,2}(?:(?:,|\{,\}|,\\! ?|\\,|\u202f|\u2009)\d{3}){1,60}(?!\d|,\d)(?:\.\d+)?/y,
  number: /\d*\.\d*\\(?:overline|bar)\{\d+\}|\d+(?:\.\d+)?(?:e[-+]?\d{1,2}\b)?|(?<![\p{L}.)])\.\d+/uy,
  /** Only after a sum of money, since `5M` may be a product or a concentration. */
  scaleSuffix: /(?:[kKMB]| ?[mb]n)(?![\w(^])/y,
  ordinal: /(?:st|nd|rd|th)\b|\^\{?(?:\\text\{)?(?:st|nd|rd|th)\b/y,
  letters: /[A-Za-zÀ-ÖØ-öø-ÿ]+(?:['’](?:s|t|ll|re|ve|d|m)\b|-(?=[a-z]{3})(?<=[a-z]{3}-)[a-z]+)*/y,
  degrees: /\^\s*(?:\\circ|\{\s*\\circ\s*\})/y,
  environment: /\\(begin|end)\{([a-zA-Z]+)\*?\}/y,
  command: /\\(?:[a-zA-Z]+|[^a-zA-Z])/y,
  vector: /\\(?:mathbf|boldsymbol|bm)\s*\{\s*[a-zA-Z]{1,2}\s*\}/y,
  brace: /\s*\{/y,
  twoDigits: /\s*(\d)\s*(\d)/y,
  superscript: /[⁰¹²³⁴-⁹⁻]+/y,
  subscript: /[₀-₉]+/y,
  ellipsis: /\.{2,}|…|⋯/y,
  punctuation: /\+\/-|<<|>>|[<>=]=|(?<= )!=|[-=]>|\*\*|[^]/uy,
};

const LAST_ASCII = '\x7f';

class Lexer {
  readonly tokens: Token[] = [];
  private position = 0;
  private start = 0;
  private region = 0;
  private spaced = true;
  /** What each open brace belongs to. Braces of text and style commands give no token. */
  private braces: ('group' | 'text' | 'style')[] = [];
  private inMatrix = false;
  private inArguments = false;
  private inTableRow = false;

  constructor(private readonly text: string) {}

  scan(span: Span, region: number): void {
    this.position = span.start;
    this.region = region;
    this.braces = [];
    this.spaced = true;
    this.inMatrix = false;
    if (span.start === 0 && region === 0) this.startLine();
    while (this.position < span.end) {
      this.start = this.position;
      this.next(this.text.charAt(this.position));
    }
  }

  /** A line that ends in an operator or a relation runs on. */
  endLine(at: number): void {
    const last = this.tokens.at(-1);
    this.spaced = true;
    if (is(last, 'relation') || is(last, 'operator', '+', '-', '*', '÷') || is(last, 'break', '\n')) return;
    this.tokens.push({ kind: 'break', text: '\n', start: at, end: at, spaced: true, region: 0 });
  }

  /** The first character rules out most patterns, and trying them is most of the cost of reading. */
  private next(character: string): void {
    if (character === ' ') this.space();
    else if (character >= 'a' && character <= 'z') this.letters();
    else if (character >= 'A' && character <= 'Z') this.capital();
    else if (this.isKeycap() && this.ornament()) return;
    else if (character === '0' && this.take(patterns.codeNumber)) this.emit('unknown', 'number');
    else if (character >= '0' && character <= '9') this.number();
    else if (this.take(patterns.space)) this.spaced = true;
    else if (character === '\n') this.newLine();
    else if (character === '\\') this.command();
    else if (character === '-' && this.isBullet()) this.endLine(this.position++);
    else if (character === '<' && this.take(patterns.calculatorNote)) return;
    else if (character === '^' && this.take(patterns.degrees)) this.emit('operator', '°');
    else if (character === '.' && this.number()) return;
    else if ('.…⋯'.includes(character) && this.take(patterns.ellipsis)) this.emit('unknown', '…');
    else if (character <= LAST_ASCII) this.punctuation();
    else if (!this.ornament() && !this.letters() && !this.script()) this.punctuation();
  }

  private isKeycap(): boolean {
    const after = this.text.charAt(this.position + 1);
    return after === '\ufe0f' || after === '\u20e3';
  }

  /** Within an expression, an emoji may be a puzzle's unknown or its operator. Elsewhere it only decorates. */
  private ornament(): boolean {
    const last = this.tokens.at(is(this.tokens.at(-1), 'operator', '!') ? -2 : -1);
    const followsProse = !last || ['break', 'word', 'verb', 'comma'].includes(last.kind);
    if (this.take(patterns.arrowEmoji)) this.emit('break', '⇒');
    else if ((followsProse && this.take(patterns.openingEmoji)) || this.take(patterns.closingEmoji))
      this.emit('break', '.');
    return this.position > this.start;
  }

  private space(): void {
    this.position++;
    this.spaced = true;
  }

  private capital(): void {
    const substance = this.take(patterns.substance);
    if (substance) this.emit('word', substance);
    else this.letters();
  }

  private newLine(): void {
    this.position++;
    if (!this.inMatrix) this.endLine(this.start);
    if (this.region === 0) this.startLine();
  }

  private startLine(): void {
    this.inTableRow = this.take(patterns.tableRow) !== null;
    this.take(patterns.lineMarker);
  }

  /** Lists are often run together on one line: "Costs: - 3 * 4 = 12. - 5 * 2 = 10." */
  private isBullet(): boolean {
    const last = this.tokens.at(-1);
    const after = this.text.slice(this.position + 1, this.position + 4);
    const partsFormulas = last !== undefined && last.region > 0 && /^ (?:\\\(|\$[a-z\\]|[A-Z*])/.test(after);
    return this.region === 0 && after.startsWith(' ') && (is(last, 'break') || partsFormulas);
  }

  private number(): boolean {
    // In `gcd(120,180)` the comma separates arguments, unless a comma with a space does.
    const written =
      (this.inArguments ? null : this.take(patterns.groupedNumber)) ?? this.take(patterns.number);
    if (!written) return false;
    const digits = /[^\d.]/.test(written)
      ? written.replace(/\\(?:overline|bar)\{(\d+)\}/, '($1)').replace(/[^\d.()e+-]/g, '')
      : written;
    if (this.take(patterns.ordinal)) this.emit('word', 'nth');
    else this.emit(digits.length > LONGEST_NUMBER ? 'unknown' : 'number', digits);
    this.scaleSuffix();
    return true;
  }

  private scaleSuffix(): void {
    const sign = this.text.charAt(this.start - 1);
    const isMoney =
      this.region > 0 ? this.text.endsWith('\\$', this.start) : sign !== '' && '$€£¥₹'.includes(sign);
    if (!isMoney) return;
    this.start = this.position;
    const initial = this.take(patterns.scaleSuffix)?.trim().charAt(0).toLowerCase();
    if (initial) this.emit('word', initial === 'k' ? 'thousand' : `${initial}illion`);
  }

  private letters(): boolean {
    const written = this.take(patterns.letters);
    if (!written) return false;
    const meaning = meaningOfLetters(written, {
      setting: this.braces.includes('text') ? 'text' : this.region ? 'maths' : 'prose',
      previous: this.tokens.at(-1),
      spaced: this.spaced,
      following: this.text.slice(this.position, this.position + 12),
    });
    if (meaning) this.emit(meaning.kind, meaning.text);
    else for (const letter of written) this.variable(letter);
    return true;
  }

  private variable(letter: string): void {
    this.position = this.start + 1;
    this.emit('symbol', letter);
    this.start++;
  }

  /** Unicode's raised, lowered and fraction characters become their LaTeX forms. */
  private script(): boolean {
    const raised = this.take(patterns.superscript);
    const written = raised ?? this.take(patterns.subscript) ?? this.take(/[¼-¾⅐-⅞]/y);
    if (!written) return false;
    const plain = written.normalize('NFKD');
    const parts = plain.split('⁄');
    if (parts.length === 2) this.emit('command', 'fraction');
    else this.emit('operator', raised ? '^' : '_');
    for (const part of parts) {
      this.emit('open', '{');
      if (part.startsWith('−')) this.emit('operator', '-');
      const digits = part.replace(/^−/, '');
      this.emit(/^\d{1,9}$/.test(digits) ? 'number' : 'unknown', digits);
      this.emit('close', '}');
    }
    return true;
  }

  private command(): void {
    const environment = this.match(patterns.environment);
    if (environment) {
      this.environment(environment[1] === 'begin', environment[2] ?? '');
      return;
    }
    // Vectors and matrices do not multiply as numbers do.
    if (this.take(patterns.vector)) {
      this.emit('unknown', 'vector');
      return;
    }
    if (this.take(/\\\$(?=\\? )/y)) {
      this.emit('unknown', '$');
      return;
    }
    const written = this.take(patterns.command) ?? this.take(patterns.punctuation) ?? '';
    const name = written.slice(1);
    const meaning = notation.get(written);
    const functionName = functionNames.get(name);
    const letter = greekLetters.get(name);
    if (written === '\\\\' && this.inMatrix) this.emit('comma', 'row');
    else if (meaning?.text === '\n') this.endLine(this.start);
    else if (meaning) this.emitNotation(meaning);
    else if (spacing.has(name)) this.spaced ||= name.length === 1;
    else if (textCommands.has(name) && this.take(patterns.brace)) this.braces.push('text');
    else if (styleCommands.has(name) && this.take(patterns.brace)) this.braces.push('style');
    else if (functionName) this.emit('function', functionName);
    else if (letter) this.emit('symbol', letter);
    else this.emit('unknown', name.includes('dots') ? '…' : written);
    if (is(meaning, 'command', 'fraction', 'binomial')) this.bareDigitArguments();
  }

  /** `\frac12` is a half. */
  private bareDigitArguments(): void {
    for (const digit of this.match(patterns.twoDigits)?.slice(1) ?? []) this.emit('number', digit);
  }

  private environment(opens: boolean, name: string): void {
    if (/^[pbv]matrix$/.test(name)) {
      this.inMatrix = opens;
      this.emit(opens ? 'open' : 'close', name === 'vmatrix' ? 'determinant' : 'matrix');
      return;
    }
    // Tables lay out column arithmetic and long division, which do not read from left to right.
    if (opens && /array|tabular/.test(name) && name !== 'eqnarray') this.take(/[^]{0,5000}?\\end\{\w+\}/y);
    if (!/^(?:align|equation|gather|split|eqnarray)/.test(name)) this.emit('unknown', name);
    this.endLine(this.start);
  }

  private punctuation(): void {
    const written = this.take(patterns.punctuation) ?? '';
    const before = this.text.charAt(this.start - 1);
    const after = this.text.slice(this.position, this.position + 10);
    if (written === '{') this.braces.push('group');
    if (written === '}' && (this.braces.pop() ?? 'group') !== 'group') return;
    if (written === '(')
      this.inArguments =
        is(this.tokens.at(-1), 'function', 'gcd', 'lcm', 'min', 'max') &&
        !/^[^)]*, /.test(this.text.slice(this.position, this.position + 80));
    if (written === ')') this.inArguments = false;
    if (written === '**') {
      if (/[\w)]/.test(before) && /^[\d(]/.test(after)) this.emit('operator', '^');
    } else if (
      written === '|' &&
      this.inTableRow &&
      this.region === 0 &&
      (before + after.charAt(0)).trim() === ''
    ) {
      this.emit('break', ';');
    } else if (written === '&') {
      if (this.inMatrix) this.emit('comma', ',');
      else if (this.region === 0 && /^ ?[\d(~]/.test(after)) this.emit('unknown', '&');
      else if (!/^\s*(?:[=<>]|\\(?:approx|equiv|[lg]e))/.test(after)) this.endLine(this.start);
    } else if (written === ':') {
      const isRatioOrTime =
        this.region > 0
          ? !this.braces.includes('text')
          : /\s/.test(before) || /\d\d/.test(before + after.charAt(0));
      this.emit(isRatioOrTime ? 'unknown' : 'break', ':');
    } else {
      const meaning = notation.get(written);
      this.emitNotation(meaning ?? { kind: /[α-ωℓ]/.test(written) ? 'symbol' : 'unknown', text: written });
    }
  }

  /** A line that opens with a relation goes on with the chain of the line before. */
  private emitNotation({ kind, text }: Meaning): void {
    if (kind === 'relation' && is(this.tokens.at(-1), 'break', '\n')) {
      const ending = this.tokens.at(-2);
      if (endsOperand(ending) || (is(ending, 'word') && ending?.region !== 0)) this.tokens.pop();
    }
    this.emit(kind, text);
  }

  private match(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.position;
    const match = pattern.exec(this.text);
    if (match) this.position = pattern.lastIndex;
    return match;
  }

  private take(pattern: RegExp): string | null {
    const start = (pattern.lastIndex = this.position);
    if (!pattern.test(this.text)) return null;
    this.position = pattern.lastIndex;
    return this.text.slice(start, this.position);
  }

  private emit(kind: TokenKind, text: string): void {
    this.tokens.push({
      kind,
      text,
      start: this.start,
      end: this.position,
      spaced: this.spaced,
      region: this.region,
    });
    this.spaced = false;
  }
}
