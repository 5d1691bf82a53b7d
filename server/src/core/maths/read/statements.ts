import type { Span } from '../../text/span';
import {
  isConstant,
  isPlainNumber,
  literalsOf,
  soleLiteral,
  variablesOf,
  type Expression,
  type Literal,
} from '../expression';
import { leadIns, leftEdge, rightEdge, type Edge } from './boundaries';
import { Cursor } from './cursor';
import { tokenize } from './lexer';
import { parseExpression } from './parser';
import { readPhrases, REWRITES, SIMPLIFIES } from './phrases';
import { literalOf } from './primaries';
import { endsOperand, is, type Token } from './token';

export type Relation = '=' | '≈' | '≡' | '≠' | '<' | '>' | '≤' | '≥' | '∣' | '∤';

/** A chain such as `a = b ≈ c`, or one expression set as maths. Every side was read whole. */
export interface Statement {
  readonly span: Span;
  readonly sides: readonly Expression[];
  /** One between each pair of sides. */
  readonly relations: readonly Relation[];
  /** The words that it gives a value to, as in "total cost = 3 * 4". */
  readonly label: string | null;
  /** It opens with `=`, and so goes on from an earlier expression. */
  readonly continues: boolean;
  /** The first relation is in words: "3 times 4 gives 12". */
  readonly isVerbal: boolean;
  /** It is one link of a longer chain whose other sides could not be read. */
  readonly isPartial: boolean;
  /** The 1 of "29 ÷ 4 = 7, remainder 1". */
  readonly remainder: Literal | null;
}

export interface WrittenMaths {
  readonly statements: readonly Statement[];
  /** Every number, inside a statement or not. */
  readonly numbers: readonly Literal[];
  /** How many relations have a side that could not be read. */
  readonly unread: number;
}

/** Longer texts are left unchecked. */
export const LONGEST_TEXT = 200_000;

export function readMaths(text: string): WrittenMaths {
  if (text.length > LONGEST_TEXT) return { statements: [], numbers: [], unread: 1 };
  const tokens = readPhrases(tokenize(text));
  const statements: Statement[] = [];
  for (const chain of chainsOf(tokens, sidesOf(tokens))) {
    const statement = statementOf(tokens, chain);
    if (statement) statements.push(statement);
  }
  // A row of an aligned block that was cut into steps may go on in the next one.
  if (text.trimEnd().endsWith('\\\\')) statements.pop();
  const numbers: Literal[] = [];
  let unread = 0;
  for (const token of tokens) {
    if (token.kind === 'relation') unread++;
    if (token.kind === 'number' && /[\d.]/.test(text.charAt(token.start))) numbers.push(literalOf(token));
  }
  for (const { relations, label, continues } of statements)
    unread -= relations.length + (label || continues ? 1 : 0);
  return { statements, numbers, unread: Math.max(0, unread) };
}

interface Side {
  readonly expression: Expression;
  /** Token indices, half-open. */
  readonly from: number;
  readonly to: number;
  readonly left: Edge;
  readonly right: Edge;
}

function sidesOf(tokens: readonly Token[]): Side[] {
  const sides: Side[] = [];
  const cursor = new Cursor(tokens);
  let clauseEnd = 0;
  while (cursor.index < tokens.length) {
    const from = cursor.index;
    if (from >= clauseEnd) {
      clauseEnd = endOfClause(tokens, from);
      if (!mayState(tokens, from, clauseEnd)) {
        cursor.index = clauseEnd;
        continue;
      }
    }
    const expression = parseExpression(cursor);
    if (!expression) {
      cursor.index = nextStart(tokens, from);
      continue;
    }
    const to = cursor.index;
    const left = leftEdge(tokens, from);
    const right = rightEdge(tokens, to);
    // In "Week 2 = 14" and "3 days = $45" the number is part of a name.
    const isName = left === 'prose' && isPlainNumber(expression) && !isQuotient(expression);
    if (left !== 'cut' && right !== 'cut' && !isName) sides.push({ expression, from, to, left, right });
  }
  return sides;
}

function isFraction(expression: Expression): boolean {
  return isPlainNumber(expression) && !soleLiteral(expression);
}

/** In "she needs 32/2 = 16" the slash divides. A date or a mark such as 7/10 has its larger number last. */
function isQuotient(expression: Expression): boolean {
  const [top, bottom] = literalsOf(expression);
  return isFraction(expression) && !!top && !!bottom && top.value.gt(bottom.value);
}

/** Just past the next break that no expression reads across. */
function endOfClause(tokens: readonly Token[], from: number): number {
  let index = from;
  while (index < tokens.length && (tokens[index]?.kind !== 'break' || tokens[index]?.text === ' ')) index++;
  return index + 1;
}

/** Prose states nothing without a relation, so its numbers need no parser. Braces may hold the break that seems to end it. */
function mayState(tokens: readonly Token[], from: number, to: number): boolean {
  for (let index = Math.max(0, from - 1); index < Math.min(to, tokens.length); index++) {
    const { kind, text, region } = tokens[index] as Token;
    if (region > 0 || kind === 'relation' || kind === 'verb' || text === '{') return true;
  }
  return false;
}

/** What lies inside unread braces is a fragment, and a run of brackets fails the same way each time. */
function nextStart(tokens: readonly Token[], failed: number): number {
  let index = failed + 1;
  const kind = tokens[failed]?.kind;
  if (kind !== 'command' && kind !== 'function' && kind !== 'open') return index;
  if (is(tokens[failed], 'open', '(')) {
    while (is(tokens[index], 'open') && is(tokens[index + 1], 'open')) index++;
    return index;
  }
  const ends = (token: Token | undefined): boolean =>
    !token || ['word', 'relation', 'break', 'verb', 'comma'].includes(token.kind);
  while (!ends(tokens[index])) index++;
  return index;
}

function chainsOf(tokens: readonly Token[], sides: readonly Side[]): Side[][] {
  const chains: Side[][] = [];
  for (const side of sides) {
    const chain = chains.at(-1);
    const previous = chain?.at(-1);
    if (chain && previous && areLinked(tokens, previous, side)) chain.push(side);
    else chains.push([side]);
  }
  return chains;
}

/** "2^10 is 4 digits long" says something about the value, not what it is. */
const describesValue = /^(?:times|digits?|bits?|away|short|off|above|below|over|under)\b/;

function areLinked(tokens: readonly Token[], left: Side, right: Side): boolean {
  const link = tokens[right.from - 1];
  if (left.to !== right.from - 1) return false;
  if (is(link, 'relation')) return true;
  if (!is(link, 'verb')) return false;
  if (isRewriting(tokens, left, right)) return true;
  // "The last digit of 7^4 is 1" claims nothing about 7^4, so a verb needs a calculation that stands clear.
  const isRange =
    left.expression.kind === 'sum' &&
    tokens.slice(left.from + 1, left.from + 3).every((token) => !token.spaced);
  const isReduced =
    is(link, 'verb', SIMPLIFIES) && [left, right].every(({ expression }) => isFraction(expression));
  const isFactorised =
    is(link, 'verb', REWRITES) && left.expression.kind === 'literal' && right.expression.kind === 'product';
  const isCalculation =
    (isReduced || isFactorised || !isPlainNumber(left.expression)) &&
    left.expression.kind !== 'list' &&
    isConstant(left.expression) &&
    !(isRange && is(tokens[left.to - 1], 'word'));
  const before = tokens[left.from - 1];
  const standsClear =
    left.left === 'clear' &&
    (before?.kind !== 'word' ||
      leadIns.has(before.text) ||
      (before.text === 'and' && !tokens.slice(Math.max(0, left.from - 3), left.from).some(endsOperand)));
  // In "the lcm of 36 and 12 = 2^2 * 3 is 36" the verb belongs to the sentence, not to the chain.
  const endsChain = is(before, 'relation') && link?.spaced;
  const isMultiple = right.expression.kind === 'quantity' && describesValue.test(right.expression.unit);
  if (endsChain || isMultiple) return false;
  return (
    (isFactorised || is(link, 'verb', '=', '≈', SIMPLIFIES)) &&
    !is(tokens[right.to], 'relation', '<', '≤', '>', '≥') &&
    isCalculation &&
    standsClear &&
    isConstant(right.expression)
  );
}

/** "x^2 - 1 factors as (x - 1)(x + 1)" and "expanding 3(x - 4) gives 3x - 12", outside any equation. */
function isRewriting(tokens: readonly Token[], left: Side, right: Side): boolean {
  const [before, after] = [tokens[left.from - 1], tokens[right.to]];
  const isAnnounced = is(tokens[left.to], 'verb', REWRITES) || is(before, 'word', 'expanding', 'factoring');
  if (!isAnnounced || is(before, 'relation') || is(before, 'word', 'of', 'in', 'by', 'and')) return false;
  const names = variablesOf(left.expression).join();
  return (
    names !== '' &&
    names === variablesOf(right.expression).join() &&
    (!after || is(after, 'break') || is(after, 'comma'))
  );
}

function statementOf(tokens: readonly Token[], chain: readonly Side[]): Statement | null {
  const [first, second] = chain;
  const last = chain.at(-1);
  if (!first || !last) return null;
  const opening = tokens[first.from - 1];
  const opensWithEquals = is(opening, 'relation', '=', '≈');
  const continues = opensWithEquals && (first.from === 1 || is(tokens[first.from - 2], 'break'));
  const label = opensWithEquals && !continues ? labelBefore(tokens, first.from - 1) : null;
  if (!second && !continues && !label && !tokens[first.from]?.region) return null;
  return {
    span: { start: first.expression.span.start, end: last.expression.span.end },
    sides: chain.map((side) => side.expression),
    relations: chain
      .slice(1)
      .map((side) => tokens[side.from - 1]?.text.replace(REWRITES, '=').replace(SIMPLIFIES, '=') as Relation),
    label,
    continues,
    isVerbal: second !== undefined && is(tokens[second.from - 1], 'verb'),
    isPartial: (is(opening, 'relation') && !continues && !label) || is(tokens[last.to], 'relation'),
    remainder: remainderAfter(tokens, last.to),
  };
}

const LONGEST_LABEL = 12;

function labelBefore(tokens: readonly Token[], relation: number): string | null {
  const recent = tokens.slice(Math.max(0, relation - LONGEST_LABEL), relation);
  const start = recent.findLastIndex(
    (token) => is(token, 'break') || is(token, 'comma') || (is(token, 'word') && leadIns.has(token.text)),
  );
  const name = recent.slice(start + 1);
  const isName =
    name.some((token) => is(token, 'word')) &&
    !name.some((token) => ['operator', 'relation', 'command'].includes(token.kind));
  return isName
    ? name
        .map((token) => token.text)
        .join(' ')
        .replace(/^the /, '')
    : null;
}

function remainderAfter(tokens: readonly Token[], from: number): Literal | null {
  const cursor = new Cursor(tokens, from);
  while (
    cursor.take('comma') ??
    cursor.take('break', ' ') ??
    cursor.take('word', 'with', 'and', 'a') ??
    cursor.take('open', '(')
  );
  if (!cursor.take('word', 'remainder', 'r', 'rem')) return null;
  while (cursor.take('word', 'of') ?? cursor.take('break', ' '));
  const remainder = cursor.take('number');
  return remainder && rightEdge(tokens, cursor.index) !== 'cut' ? literalOf(remainder) : null;
}
