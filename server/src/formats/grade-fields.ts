import { plainPassage } from '../core/text/passage';
import { valueNamed } from './home-made/fields';
import type { RecordContents } from './record';
import { parseJsonLoosely } from './tree/parse-json';
import { parseRow } from './tree/parse-row';
import { textOf } from './tree/value';

/** Their scales vary, so we take no outcome from them. Someone has still judged the text by them. */
const JUDGEMENTS = 'grade score reward passed pass success verdict rating accuracy acc exactmatch'.split(' ');

/** Whether a record has a grade or step labels, which were given to its text as it is. */
export function isJudged({ record: { kind, text, table }, traces }: RecordContents): boolean {
  if (traces.some(({ metadata, labels }) => metadata.grade !== null || labels !== null)) return true;
  if (traces.length === 0 || (kind !== 'json' && !table)) return false;
  const fields = table ? parseRow(text, table) : parseJsonLoosely(plainPassage(text)).root;
  return fields !== undefined && JUDGEMENTS.some((name) => textOf(valueNamed(fields, [name])));
}
