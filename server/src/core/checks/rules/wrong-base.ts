import { ENDS, integer, INTEGER } from '../words/number-clauses';
import {
  anyCueOf,
  phrase,
  readPhrasings,
  type Judgement,
  type Parts,
  type Phrasing,
} from '../words/phrasing';
import { statementCheck, type StatementReader } from '../words/statement';

const NAMED_BASES: Readonly<Partial<Record<string, number>>> = { binary: 2, ternary: 3, octal: 8 };
const BASE = String.raw`(?:base[- ]\$?(?<base>[2-9])\b\$?|(?<named>${Object.keys(NAMED_BASES).join('|')}))`;
const DECIMAL = String.raw`(?<n>${INTEGER})(?:_\{10\})?`;
const NUMERAL = String.raw`(?<numeral>\d{2,30})(?!\d|[.,]\d)(?:_\{?[2-9]\}?)?${ENDS}`;
const IS = '(?:is|can be (?:written|expressed|represented) as|is (?:written|expressed|represented) as)';

const PHRASINGS: readonly Phrasing[] = [
  phrase`\bin ${BASE},~${DECIMAL}~${IS}:?~${NUMERAL}`,
  phrase`(?<=(?:^|\n|[.,:] |\b(?:so|since|that|number|and) )(?:\$|\\\( ?)?)${DECIMAL}~in ${BASE}~${IS}:?~${NUMERAL}`,
  phrase`${BASE} (?:representation|expansion|form) of~${DECIMAL}~is:?~${NUMERAL}`,
  phrase`\b(?:writ|convert)\w+~${DECIMAL}~(?:in|to|into) ${BASE},?~(?:we get|gives(?: us)?):?~${NUMERAL}`,
].map((pattern) => ({ cue: /base|binary|ternary|octal/i, pattern, judge }));

const read: StatementReader = (text) => readPhrasings(text, PHRASINGS);

export const wrongBase = statementCheck({
  id: 'wrong-base',
  title: 'Converts between bases wrongly',
  severity: 'error',
  summary: 'A number is given the wrong digits in another base.',
  example: { problem: 'Write 87 in base 3.', steps: ['In base 3, 87 is written as 10200.'] },
  advice: 'Have the model convert the result back as a check.',
  cue: anyCueOf(PHRASINGS),
  readerFor: () => read,
});

function judge({ n, base, named = '', numeral = '' }: Parts): Judgement | null {
  const radix = NAMED_BASES[named.toLowerCase()] ?? Number(base);
  const right = integer(n).toString(radix);
  if (right === numeral.replace(/^0+/, '')) return 'holds';
  // "101 in base 2 is 5" converts the other way, and so does any numeral that is not the longer one.
  if (numeral.length < String(integer(n)).length || Number(numeral) <= integer(n)) return null;
  return {
    message: `${integer(n)} is ${right} in base ${radix}, not ${numeral}.`,
    right: ['numeral', right],
  };
}
