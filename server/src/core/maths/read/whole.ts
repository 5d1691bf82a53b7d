import type { Expression } from '../expression';
import { Cursor } from './cursor';
import { tokenize, tokenizeMaths } from './lexer';
import { parseExpression } from './parser';
import { readPhrases } from './phrases';
import type { Token } from './token';

/** Reads text that is one expression from end to end, in LaTeX or plain notation. Otherwise null. */
export function readExpression(text: string): Expression | null {
  return readWhole(tokenizeMaths(text.trimEnd()));
}

/** Likewise for a side that was cut out of a step, where it may have stood in prose. */
export function readSide(text: string): Expression | null {
  return readWhole(tokenize(text)) ?? readExpression(text);
}

function readWhole(tokens: readonly Token[]): Expression | null {
  const cursor = new Cursor(readPhrases(tokens));
  const expression = parseExpression(cursor);
  return cursor.peek() ? null : expression;
}
