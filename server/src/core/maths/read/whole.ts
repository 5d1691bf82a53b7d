import type { Expression } from '../expression';
import { Cursor } from './cursor';
import { tokenizeMaths } from './lexer';
import { parseExpression } from './parser';
import { readPhrases } from './phrases';

/** Reads text that is one expression from end to end, in LaTeX or plain notation. Otherwise null. */
export function readExpression(text: string): Expression | null {
  const cursor = new Cursor(readPhrases(tokenizeMaths(text.trimEnd())));
  const expression = parseExpression(cursor);
  return cursor.peek() ? null : expression;
}
