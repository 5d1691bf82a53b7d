import { sourceSpan } from '../../core/text/passage';
import { overlaps } from '../../core/text/span';
import type { Draft } from '../draft';
import type { FieldMap } from '../field-map';
import { roleOfName } from './names';
import { valueAtPath } from './paths';
import type { Field, Value } from '../tree/value';
import { isProse } from './document';
import { contextIn, passagesIn } from './passages';

/** A note on each long field that none of a record's traces holds, since the model may have answered from it. */
export function unreadNotes(record: Value, drafts: readonly Draft[], map: FieldMap): string[] {
  const context = contextIn(record, map);
  const taken = [context, ...Object.values(map).map((path) => valueAtPath(record, path))];
  const long = longFields(record, '', DEEPEST, taken);
  if (long.length === 0) return [];
  const read = drafts.flatMap(({ parts, problem, answer, references = [] }) => [
    ...parts.flatMap((part) => (part.kind === 'note' ? [] : part.text)),
    ...[problem ?? [], answer ?? [], references].flat(),
  ]);
  const spans = read.map((passage) => sourceSpan(passage));
  const isRead = (value: Value): boolean => spans.some((span) => overlaps(span, value.span));
  const isCopy = (value: Value): boolean => {
    const own = passagesIn(value, false)[0]?.text.trim() ?? '';
    return read.some(
      ({ text }) => text.includes(own) || (text.length >= SHORTEST && own.includes(text.trim())),
    );
  };
  // Beside the retrieved passages, `context` holds the ideal ones.
  return long
    .filter(
      ({ path, value }) =>
        !(context.exists && roleOfName(path) === 'context') && !isRead(value) && !isCopy(value),
    )
    .slice(0, MOST_NOTES)
    .map(({ path }) => `The field "${path}" was not read. ${ADVICE}${path}.`);
}

export function isUnreadNote(note: string): boolean {
  return note.includes(ADVICE);
}

const ADVICE = 'If the model was given it, add --map context=';
/** In characters. */
const SHORTEST = 200;
const DEEPEST = 2;
const MOST_NOTES = 3;
/** What was made for grading, or after the reply, or by the model. */
const SKIPPED =
  /^(?:gt|ideal|meta|raw|steps?|tools?|functions?|messages?|conversations?|history|choices|options)$|reference|gold|expected|truth|target|solution|answer|respon|output|completion|generat|predict|reason|think|thought|rational|explan|feedback|critique|judge|grad|rubric|criteri|eval|metric|score|label|annotat|comment|error|test|code|licen[cs]e|original|translat|template|config|chosen|rejected/;

function longFields(holder: Value, outer: string, depth: number, taken: readonly Value[]): Field[] {
  return holder.fields.flatMap(({ path: key, name, value }): Field | Field[] => {
    const role = roleOfName(key) ?? 'context';
    if (value.span.end - value.span.start < SHORTEST || role !== 'context' || SKIPPED.test(name)) return [];
    if (taken.includes(value)) return [];
    const path = outer + key;
    const prose = passagesIn(value, false).filter(({ text }) => isProse(text));
    if (prose.reduce((sum, { text }) => sum + text.length, 0) >= SHORTEST) return { path, value };
    return depth > 1 ? longFields(value, `${path}.`, depth - 1, taken) : [];
  });
}
