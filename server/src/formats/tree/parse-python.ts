import { decodePassage, lockPassage, slicePassage, sourceSpan, type Passage } from '../../core/text/passage';
import { LIMITS } from '../limits';
import { tryJson, unescape } from './parse-json';
import { ABSENT, stringValue, Value } from './value';

/** A list or a dict within a text, as JSON or as Python and NumPy print it. Absent unless that is all of the text. */
export function tryLiteral(source: Passage): Value {
  if (!OPENING.test(source.text)) return ABSENT;
  const json = tryJson(source);
  return json.exists
    ? json
    : parsePython(lockPassage(source, 'This text is in a Python list inside a cell.'));
}

const OPENING = /^\s*(?:[[{]|array\()/;
/** NumPy parts items by spaces alone, and wraps them in calls. */
const TOKEN =
  /[\s,]*(?:dtype=[^)]*)?((?:array|np\.\w+)\(|[[\]{}():]|'[^'\\]*(?:\\.[^'\\]*)*'|"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.]*(?:e[-+]?\d+)?|True|False|None|nan)/gy;
const ESCAPE = /\\(?:x[\da-f]{2}|u[\da-f]{4}|U00(?:0[\da-f]|10)[\da-f]{4}|[nrt'"\\])/g;
const CLOSERS: Readonly<Record<string, string>> = { '[': ']', '{': '}', '(': ')' };

function parsePython(source: Passage): Value {
  const open: { token: string; start: number; values: Value[]; colons: number }[] = [];
  for (const { 0: match, 1: token = '', index } of source.text.matchAll(TOKEN)) {
    const end = index + match.length;
    const start = end - token.length;
    const inner = open.at(-1);
    if (CLOSERS[token.slice(-1)]) {
      if (open.push({ token, start, values: [], colons: 0 }) > LIMITS.nesting) break;
    } else if (!inner) break;
    else if (token === ':') inner.colons++;
    else if (!Object.values(CLOSERS).includes(token))
      inner.values.push(scalar(slicePassage(source, { start, end })));
    else {
      const { values, colons } = inner;
      if (token !== CLOSERS[inner.token.slice(-1)] || colons !== (token === '}' ? values.length / 2 : 0))
        break;
      const span = sourceSpan(source, { start: inner.start, end });
      const whole =
        token === '}'
          ? new Value('object', span, { fields: paired(values) })
          : new Value('list', span, { items: values });
      const value = inner.token.length > 1 ? (values[0] ?? whole) : whole;
      open.pop();
      if (open.length === 0) return source.text.slice(end).trim() === '' ? value : ABSENT;
      open.at(-1)?.values.push(value);
    }
  }
  return ABSENT;
}

function paired(values: readonly Value[]): Map<string, Value> {
  return new Map(
    values.flatMap((value, index) => (index % 2 === 1 ? [[values[index - 1]?.text ?? '', value]] : [])),
  );
}

function scalar(token: Passage): Value {
  const { text } = token;
  const span = sourceSpan(token);
  if (text === 'None' || text === 'nan') return new Value('empty', span);
  if (/^['"]/.test(text))
    return stringValue(
      decodePassage(slicePassage(token, { start: 1, end: text.length - 1 }), ESCAPE, unescape),
      span,
    );
  return new Value(/^[TF]/.test(text) ? 'boolean' : 'number', span, { text, passage: () => token });
}
