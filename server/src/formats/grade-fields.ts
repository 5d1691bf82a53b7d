import { valueOf } from './read';
import type { RecordContents } from './record';

/** Their scales vary, so we take no outcome from them. Someone has still judged the text by them. */
const JUDGEMENTS = 'grade score reward passed pass success verdict rating accuracy acc exactmatch'.split(' ');

/** Whether a record has a grade or step labels, which were given to its text as it is. */
export function isJudged({ record, traces }: Omit<RecordContents, 'failures'>): boolean {
  if (traces.some(({ metadata, labels }) => (metadata.grade ?? metadata.reward ?? labels) !== null))
    return true;
  if (traces.length === 0 || (record.kind !== 'json' && record.kind !== 'row')) return false;
  const judgements = valueOf(record).fieldsNamed(JUDGEMENTS);
  return judgements.some(({ value }) => value.text);
}
