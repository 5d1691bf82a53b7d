import Fraction from 'fraction.js';
import {
  isPlainNumber,
  soleLiteral,
  type Expression,
  type Factor,
  type Literal,
  type Term,
} from '../expression';
import type { Cursor } from './cursor';
import { literalOf, readPrimary, type Grammar } from './primaries';
import { progressionOf } from './progression';
import { is, startsOperand } from './token';
import { readUnit, scales } from './units';

/** Past these, an expression is left unread. */
const DEEPEST_NESTING = 24;
const MOST_TOKENS = 600;

/** Reads the longest expression that starts at the cursor, and leaves the cursor after it. */
export function parseExpression(cursor: Cursor): Expression | null {
  const first = cursor.peek();
  const mayStart = startsOperand(first) || first?.kind === 'operator' || first?.kind === 'bar';
  return mayStart ? cursor.orBackTo(cursor.index, new Parser(cursor).expression()) : null;
}

class Parser implements Grammar {
  private depth = 0;
  private readonly limit: number;
  /** Calls left. Backing out of a bracket reads it again, which must not grow exponentially. */
  private budget = 4 * MOST_TOKENS;

  constructor(readonly cursor: Cursor) {
    this.limit = cursor.index + MOST_TOKENS;
  }

  expression(): Expression | null {
    const { cursor } = this;
    const from = cursor.index;
    const left = this.sum();
    return left && (cursor.orBackTo(cursor.index, this.infix(left, from)) ?? left);
  }

  product(): Expression | null {
    const { cursor } = this;
    const from = cursor.index;
    const first = this.power();
    if (!first) return null;
    let factor = cursor.orBackTo(cursor.index, this.nextFactor());
    if (!factor) return first;
    const factors: Factor[] = [{ operator: 'times', operand: first }];
    for (; factor; factor = cursor.orBackTo(cursor.index, this.nextFactor())) factors.push(factor);
    return { kind: 'product', factors, span: cursor.spanFrom(from) };
  }

  power(): Expression | null {
    const { cursor } = this;
    const from = cursor.index;
    let base = this.primary();
    while (base) {
      const extended: Expression | null = cursor.orBackTo(cursor.index, this.postfix(base, from));
      if (!extended) break;
      base = extended;
    }
    // A word after a variable is the sentence going on, not a unit.
    const leavesMaths = cursor.peek(-1)?.region !== cursor.peek()?.region && !(base && soleLiteral(base));
    if (!base || base.kind === 'variable' || is(cursor.peek(-1), 'symbol') || leavesMaths) return base;
    const unit = readUnit(cursor);
    return unit ? { kind: 'quantity', unit, operands: [base], span: cursor.spanFrom(from) } : base;
  }

  primary(): Expression | null {
    if (this.depth >= DEEPEST_NESTING || this.cursor.index >= this.limit || this.budget-- <= 0) return null;
    this.depth++;
    const primary = this.cursor.orBackTo(this.cursor.index, readPrimary(this));
    this.depth--;
    return primary;
  }

  exponent(): Expression | null {
    const { cursor } = this;
    const from = cursor.index;
    const isNegative = cursor.take('operator', '-');
    const token = cursor.peek();
    // Only the number or letter is raised: `x^2(x+1)` and `2^3\frac{1}{2}` are products.
    const digits = cursor.take('number');
    // LaTeX raises one digit of `(x)^24`, but its author may have meant both.
    if (digits?.region && /^\d\d/.test(digits.text) && is(cursor.peek(-3), 'close')) return null;
    let operand = digits ? literalOf(digits) : this.primary();
    if (operand && !token?.region && cursor.at('operator', '^') && cursor.index < this.limit) {
      cursor.index++;
      const upper = this.exponent();
      operand = upper && this.operation('power', from, operand, upper);
    }
    return operand && isNegative
      ? { kind: 'sum', terms: [{ sign: '-', operand }], span: cursor.spanFrom(from) }
      : operand;
  }

  operation(name: string, from: number, ...operands: Expression[]): Expression {
    return { kind: 'operation', name, operands, span: this.cursor.spanFrom(from) };
  }

  /** Whether the next token multiplies what came before by standing beside it. */
  standsBeside(): boolean {
    const previous = this.cursor.peek(-1);
    const next = this.cursor.peek();
    if (!next || previous?.region !== next.region) return false;
    if (next.kind === 'bar') return this.opensBars();
    if (!startsOperand(next) || is(previous, 'word')) return false;
    if (next.kind === 'number')
      return (is(previous, 'close') || is(previous, 'operator', '!')) && (!next.spaced || next.region > 0);
    return !next.spaced || next.region > 0 || next.kind === 'function' || next.kind === 'command';
  }

  /** `2|x|` and `\frac{1}{2} |a - b|`, but not `2 | n`, nor the bar that closes `|\frac{1}{2}|`. */
  private opensBars(): boolean {
    const { cursor } = this;
    const [previous, bar, first] = [cursor.peek(-1), cursor.peek(), cursor.peek(1)];
    if (is(previous, 'number')) return !bar?.spaced && startsOperand(first);
    const read = cursor.tokens.slice(this.limit - MOST_TOKENS, cursor.index);
    return (
      is(previous, 'close', '}') &&
      (startsOperand(first) || is(first, 'operator', '-')) &&
      read.filter((token) => is(token, 'bar')).length % 2 === 0
    );
  }

  /** `n \choose k`, `a \over b` or `a mod m`. */
  private infix(left: Expression, from: number): Expression | null {
    const infix = this.cursor.take('operator', 'choose', 'over');
    const right = infix ? this.sum() : this.modulus();
    const name = infix ? (infix.text === 'over' ? 'fraction' : 'binomial') : 'mod';
    return right && this.operation(name, from, left, right);
  }

  private sum(): Expression | null {
    const { cursor } = this;
    const from = cursor.index;
    const terms: Term[] = [];
    for (;;) {
      const term = cursor.orBackTo(cursor.index, this.nextTerm(terms.length));
      if (!term) break;
      // "Subtract 9 from 84" names its terms backwards.
      if (term.sign === 'from')
        terms.splice(
          0,
          1,
          { sign: '+', operand: term.operand },
          ...terms.map((taken) => ({ ...taken, sign: '-' as const })),
        );
      else terms.push(term as Term);
    }
    const [first] = terms;
    if (!first) return null;
    const progression =
      is(cursor.peek(1), 'unknown', '…') && cursor.orBackTo(cursor.index, this.progression(terms, from));
    if (progression) return progression;
    return terms.length === 1 && first.sign === '+'
      ? first.operand
      : { kind: 'sum', terms, span: cursor.spanFrom(from) };
  }

  /** The rest of `1 + 2 + 3 + ... + 10`, from the sign before its dots. */
  private progression(head: readonly Term[], from: number): Expression | null {
    const { cursor } = this;
    if (!cursor.take('operator', '+') || !cursor.take('unknown', '…')) return null;
    const tail: Expression[] = [];
    while (cursor.take('operator', '+')) {
      const term = this.product();
      if (!term) return null;
      tail.push(term);
    }
    const shown = head.map(({ operand }) => operand);
    return head.every(({ sign }) => sign === '+') ? progressionOf(shown, tail, cursor.spanFrom(from)) : null;
  }

  private nextTerm(termsBefore: number): { sign: string; operand: Expression } | null {
    const { cursor } = this;
    const sign =
      cursor.take('operator', '+', '-', '±', '∓') ?? (termsBefore === 1 && cursor.take('operator', 'from'));
    const operand = sign ? this.signed('product') : termsBefore === 0 ? this.product() : null;
    return operand && { sign: sign ? sign.text : '+', operand };
  }

  /** An operand after an operator may carry a sign of its own: `3 * -4`. */
  private signed(kind: 'product' | 'power'): Expression | null {
    const from = this.cursor.index;
    const isNegative = this.cursor.take('operator', '-');
    const operand = kind === 'product' ? this.product() : this.power();
    return operand && isNegative
      ? { kind: 'sum', terms: [{ sign: '-', operand }], span: this.cursor.spanFrom(from) }
      : operand;
  }

  private nextFactor(): Factor | null {
    const { cursor } = this;
    const sign = cursor.take('operator', '*', '/', '÷');
    if (!sign && !this.standsBeside()) return null;
    const isSlash = sign?.text === '/' && !sign.spaced && !cursor.peek()?.spaced;
    const operand = sign ? this.signed('power') : this.power();
    const operator = !sign ? 'beside' : sign.text === '*' ? 'times' : isSlash ? 'slash' : 'divide';
    return operand && { operator, operand };
  }

  private postfix(base: Expression, from: number): Expression | null {
    const { cursor } = this;
    const next = cursor.peek();
    const scale = next?.kind === 'word' && isPlainNumber(base) ? scales.get(next.text) : undefined;
    if (next && scale) {
      cursor.index++;
      const factor: Literal = {
        kind: 'literal',
        value: new Fraction(scale),
        decimals: 0,
        span: { start: next.end, end: next.end },
      };
      return this.operation('scale', from, base, factor);
    }
    if (next?.kind !== 'operator') return null;
    if (cursor.take('operator', '^')) {
      const exponent = this.exponent();
      const isEuler = base.kind === 'variable' && base.name === 'e';
      return (
        exponent &&
        (isEuler ? this.operation('exp', from, exponent) : this.operation('power', from, base, exponent))
      );
    }
    if (cursor.take('operator', '%')) return this.operation('percent', from, base);
    if (cursor.take('operator', '°')) return this.operation('degrees', from, base);
    const isDoubleFactorial = is(cursor.peek(1), 'operator', '!');
    return !isDoubleFactorial && cursor.take('operator', '!')
      ? this.operation('factorial', from, base)
      : null;
  }

  /** `mod 7`, `\pmod{7}` or `(mod 7)`. */
  private modulus(): Expression | null {
    const { cursor } = this;
    cursor.take('break', ' ');
    const bracket = cursor.take('open', '(');
    const modulus = cursor.take('operator', 'mod') ? this.product() : null;
    return bracket && !cursor.take('close', ')') ? null : modulus;
  }
}
