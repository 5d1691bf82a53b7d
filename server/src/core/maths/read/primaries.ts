import Fraction from 'fraction.js';
import { partsOf, soleLiteral, type Expression, type Factor, type Literal } from '../expression';
import type { Cursor } from './cursor';
import { is, type Token } from './token';

/** The parts of the parser that primaries call back into. */
export interface Grammar {
  readonly cursor: Cursor;
  expression(): Expression | null;
  product(): Expression | null;
  power(): Expression | null;
  primary(): Expression | null;
  exponent(): Expression | null;
  standsBeside(): boolean;
  operation(name: string, from: number, ...operands: Expression[]): Expression;
}

/** Reads what operators act on: a number, a variable, a bracket, a function or a LaTeX command. */
export function readPrimary(grammar: Grammar): Expression | null {
  const { cursor } = grammar;
  const from = cursor.index;
  const token = cursor.tokens[cursor.index++];
  switch (token?.kind) {
    case 'number':
      return readNumber(grammar, token, from);
    case 'symbol':
      return readSymbol(grammar, token, from);
    case 'function':
      return readFunction(grammar, token.text, from);
    case 'command':
      return readCommand(grammar, token.text, from);
    case 'open':
      return readBrackets(grammar, token.text, from);
    case 'bar': {
      const inside = grammar.expression();
      return inside && cursor.take('bar') ? grammar.operation('abs', from, inside) : null;
    }
    default:
      return null;
  }
}

/** Most numbers are small, and making a fraction is dear. */
const SMALL_INTEGERS = new Map(Array.from({ length: 200 }, (_, n) => [String(n), new Fraction(n)]));

export function literalOf(token: Token): Literal {
  const span = { start: token.start, end: token.end };
  const integer =
    SMALL_INTEGERS.get(token.text) ?? (/^\d+$/.test(token.text) && new Fraction(BigInt(token.text)));
  if (integer) return { kind: 'literal', value: integer, decimals: 0, span };
  const [mantissa = '', exponent] = token.text.split('e');
  const written = new Fraction(mantissa.includes('.') ? mantissa : BigInt(mantissa));
  const value = exponent === undefined ? written : written.mul(new Fraction(10).pow(Number(exponent)));
  const decimals = Math.max(0, (/\.(\d+)$/.exec(mantissa)?.[1]?.length ?? 0) - Number(exponent ?? 0));
  return { kind: 'literal', value, decimals, span };
}

function readNumber(grammar: Grammar, token: Token, from: number): Expression | null {
  const { cursor } = grammar;
  const literal = literalOf(token);
  if (cursor.take('operator', '_')) {
    const base = soleLiteral(grammar.exponent() ?? literal);
    return base && base !== literal ? grammar.operation('base', from, literal, base) : null;
  }
  const fraction = literal.decimals === 0 ? cursor.orBackTo(cursor.index, readProperFraction(cursor)) : null;
  return fraction ? grammar.operation('mixed', from, literal, ...fraction) : literal;
}

/** The `1/2` of `2 1/2`, or the `\frac{1}{2}` of `2\frac{1}{2}`. */
function readProperFraction(cursor: Cursor): [Literal, Literal] | null {
  const isLatex = cursor.take('command', 'fraction') !== undefined;
  const top = readDigits(cursor, isLatex);
  const bottom = top && (isLatex || cursor.take('operator', '/')) && readDigits(cursor, isLatex);
  return top && bottom && Number(top.text) < Number(bottom.text) ? [literalOf(top), literalOf(bottom)] : null;
}

function readDigits(cursor: Cursor, mayBeBraced: boolean): Token | undefined {
  const braced = mayBeBraced && cursor.take('open', '{');
  const digits = cursor.take('number');
  return !braced || cursor.take('close', '}') ? digits : undefined;
}

const usualFunctionName = /^(?:[fghφστ]|[FGHPQ])(?:_|'|$)/;

function readSymbol(grammar: Grammar, token: Token, from: number): Expression | null {
  const { cursor } = grammar;
  let name = token.text;
  if (cursor.take('operator', '_')) {
    const subscript = readSubscript(cursor);
    if (!subscript) return null;
    const chosen =
      name === 'C' && /^\d+$/.test(subscript)
        ? cursor.orBackTo(cursor.index, readChoice(grammar, subscript, from))
        : null;
    if (chosen) return chosen;
    name += `_${subscript}`;
  }
  while (!cursor.peek()?.spaced && cursor.take('unknown', "'", '′')) name += "'";
  // `f^{-1}(3)` is the inverse function, and `f^2(x)` may be a repeated one.
  if (
    cursor.at('operator', '^') &&
    usualFunctionName.test(name) &&
    cursor.tokens.slice(cursor.index, cursor.index + 7).some((next) => is(next, 'open', '('))
  )
    return null;
  const variable: Expression = { kind: 'variable', name, span: cursor.spanFrom(from) };
  if (cursor.at('open', '[') && !cursor.peek()?.spaced) {
    // `E[1]` and `a[i + 1]` pick an item, but `x[x + 1]` in LaTeX is a product.
    const isItem = !token.region || /^[EPV]/.test(name) || is(cursor.peek(2), 'close', ']');
    if (isItem) return readItem(grammar, name, from);
  }
  if (name === 'i' || !cursor.at('open', '(') || (cursor.peek()?.spaced && !token.region)) return variable;
  return cursor.orBackTo(cursor.index, readCall(grammar, name, from)) ?? variable;
}

/** `C_{10}^{3}`. With smaller numbers, it may be a power of a constant such as `C_1`. */
function readChoice(grammar: Grammar, subscript: string, from: number): Expression | null {
  const { cursor } = grammar;
  const digits = cursor.tokens.slice(from, cursor.index).find((token) => token.text === subscript);
  const raised = cursor.take('operator', '^') && grammar.exponent();
  const count = raised && soleLiteral(raised);
  return digits && count && Number(subscript) > 3 && count.value.lt(subscript)
    ? grammar.operation('binomial', from, literalOf(digits), count)
    : null;
}

function readItem(grammar: Grammar, name: string, from: number): Expression | null {
  const { cursor } = grammar;
  cursor.index++;
  const operands = readItems(grammar);
  return operands && cursor.take('close', ']')
    ? { kind: 'call', name: `${name}[]`, operands, span: cursor.spanFrom(from) }
    : null;
}

function readCall(grammar: Grammar, name: string, from: number): Expression | null {
  const { cursor } = grammar;
  cursor.index++;
  const operands = readItems(grammar);
  if (!operands || !cursor.take('close', ')')) return null;
  if (operands.length === 2 && (name === 'C' || name === 'P') && operands.every(soleLiteral)) {
    return grammar.operation(name === 'C' ? 'binomial' : 'permutations', from, ...operands);
  }
  // Nobody brackets a lone number or letter to multiply by it, but `x(x + 1)` is a product.
  const isCall =
    operands.length > 1 ||
    usualFunctionName.test(name) ||
    operands.every((operand) => operand.kind === 'variable' || soleLiteral(operand));
  return isCall ? { kind: 'call', name, operands, span: cursor.spanFrom(from) } : null;
}

const LONGEST_SUBSCRIPT = 12;

function readSubscript(cursor: Cursor): string | null {
  if (!cursor.take('open', '{'))
    return (cursor.take('number') ?? cursor.take('symbol') ?? cursor.take('word'))?.text ?? null;
  const length = cursor.tokens
    .slice(cursor.index, cursor.index + LONGEST_SUBSCRIPT)
    .findIndex((token) => is(token, 'close', '}'));
  if (length < 0) return null;
  const inside = cursor.tokens.slice(cursor.index, cursor.index + length);
  cursor.index += length + 1;
  return inside.map((token) => token.text).join('');
}

function readFunction(grammar: Grammar, name: string, from: number): Expression | null {
  const { cursor } = grammar;
  // `cos2(45°)` and `log2(8)` have lost a raised or lowered digit.
  if (cursor.at('number') && !cursor.peek()?.spaced && is(cursor.peek(1), 'open', '(')) return null;
  const base = name === 'log' && cursor.take('operator', '_') ? grammar.exponent() : undefined;
  const exponent = cursor.take('operator', '^') ? grammar.exponent() : undefined;
  if (base === null || exponent === null) return null;
  const operands = cursor.take('open', '(') ? closed(readItems(grammar), cursor) : readBareArgument(grammar);
  if (!operands) return null;
  // `\log(x)^2` and `\log(x)(y)` may put the power or the factor inside or outside.
  const isLogarithm = name === 'log' || name === 'ln';
  if (
    isLogarithm &&
    is(cursor.peek(-1), 'close', ')') &&
    (cursor.at('operator', '^') || cursor.at('open', '('))
  )
    return null;
  const isInverse =
    exponent?.kind !== 'literal' && exponent && partsOf(exponent).some((part) => part.kind === 'sum');
  if (isInverse) return grammar.operation(`arc${name}`, from, ...operands);
  const applied = grammar.operation(name, from, ...operands, ...(base ? [base] : []));
  return exponent ? grammar.operation('power', from, applied, exponent) : applied;
}

function closed(items: Expression[] | null, cursor: Cursor): Expression[] | null {
  return cursor.take('close', ')') ? items : null;
}

/** The `2x` of `\sin 2x \cos x`, and the `π/6` of `sin π/6`. */
function readBareArgument(grammar: Grammar): Expression[] | null {
  const { cursor } = grammar;
  const from = cursor.index;
  const factors: Factor[] = [];
  for (let operator: Factor['operator'] | null = 'times'; operator;) {
    const operand = grammar.power();
    if (!operand) return null;
    factors.push({ operator, operand });
    const isAngleFraction = is(cursor.peek(-1), 'command', 'pi') && cursor.take('operator', '/');
    const goesOn = grammar.standsBeside() && (cursor.at('symbol') || cursor.at('command', 'pi', 'sqrt'));
    operator = isAngleFraction ? 'slash' : goesOn ? 'beside' : null;
  }
  return factors.length > 1
    ? [{ kind: 'product', factors, span: cursor.spanFrom(from) }]
    : factors.map((factor) => factor.operand);
}

function readCommand(grammar: Grammar, name: string, from: number): Expression | null {
  const { cursor } = grammar;
  const argument = (): Expression | null => {
    const digits = cursor.take('number');
    return digits ? literalOf(digits) : grammar.primary();
  };
  switch (name) {
    case 'fraction':
    case 'binomial': {
      const top = argument();
      const bottom = top && argument();
      return top && bottom && grammar.operation(name, from, top, bottom);
    }
    case 'sqrt':
    case 'cbrt': {
      const degree =
        cursor.at('open', '[') && is(cursor.peek(2), 'close', ']') ? grammar.primary() : undefined;
      const radicand = degree === null ? null : argument();
      if (!radicand) return null;
      return degree
        ? grammar.operation('root', from, radicand, degree)
        : grammar.operation(name, from, radicand);
    }
    case 'sum':
    case 'prod':
      return readSeries(grammar, name, from);
    case 'angle': {
      const points = cursor.take('symbol');
      return points ? { kind: 'variable', name: `∠${points.text}`, span: cursor.spanFrom(from) } : null;
    }
    default:
      return grammar.operation(name, from);
  }
}

function readSeries(grammar: Grammar, name: 'sum' | 'prod', from: number): Expression | null {
  const { cursor } = grammar;
  const index = cursor.take('operator', '_') && cursor.take('open', '{') && cursor.take('symbol');
  const first = index && cursor.take('relation', '=') && grammar.expression();
  const last = first && cursor.take('close', '}') && cursor.take('operator', '^') && grammar.exponent();
  const body = last && grammar.product();
  if (!index || !first || !last || !body) return null;
  return {
    kind: 'series',
    name,
    index: index.text,
    operands: [first, last, body],
    span: cursor.spanFrom(from),
  };
}

const enclosures: Readonly<Record<string, string>> = {
  '()': 'group',
  '[]': 'group',
  '{}': 'group',
  '⌊⌋': 'floor',
  '⌈⌉': 'ceil',
};
const listBrackets = new Set(['()', '[]', '(]', '[)', '⟨⟩', '{}']);

function readBrackets(grammar: Grammar, open: string, from: number): Expression | null {
  const { cursor } = grammar;
  if (open === 'matrix' || open === 'determinant') {
    const matrix = readMatrix(grammar, from);
    return matrix && open === 'determinant' ? grammar.operation('det', from, matrix) : matrix;
  }
  const operands = readItems(grammar);
  const close = operands && cursor.take('close');
  if (!operands || !close) return null;
  const isSet = open === 'set' && close.text === 'set';
  const brackets = isSet ? '{}' : open + close.text;
  const name = enclosures[brackets];
  if (operands.length === 1 && !isSet) return name ? grammar.operation(name, from, ...operands) : null;
  return listBrackets.has(brackets)
    ? { kind: 'list', brackets, operands, span: cursor.spanFrom(from) }
    : null;
}

function readMatrix(grammar: Grammar, from: number): Expression | null {
  const { cursor } = grammar;
  const rows: Expression[] = [];
  while (!cursor.take('close', 'matrix', 'determinant')) {
    const rowFrom = cursor.index;
    const operands = readItems(grammar);
    if (!operands) return null;
    rows.push({ kind: 'list', brackets: 'row', operands, span: cursor.spanFrom(rowFrom) });
    if (!cursor.take('comma', 'row') && !cursor.at('close')) return null;
  }
  return { kind: 'list', brackets: 'matrix', operands: rows, span: cursor.spanFrom(from) };
}

function readItems(grammar: Grammar): Expression[] | null {
  const items: Expression[] = [];
  do {
    const item = grammar.expression();
    if (!item) return null;
    items.push(item);
  } while (grammar.cursor.take('comma', ','));
  return items;
}
