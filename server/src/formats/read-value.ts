import { passageOf, passagesOf, textOf, type Value } from './tree/value';
import type { Draft } from './draft';
import type { FieldMap } from './field-map';
import { NAMES } from './home-made/field-names';
import { valueAtPath, valueNamed } from './home-made/fields';
import { mappedValue } from './home-made/guess-fields';
import { readHomeMade } from './home-made/home-made';
import type { SourceRecord } from './record';
import { JSON_FORMATS } from './registry';

/** A map that names the reasoning makes the record home-made. Its other paths apply to any format. */
export function readValue(record: Value, source: SourceRecord, map: FieldMap): Draft[] {
  const mapsReasoning = [map.response, map.steps, map.thinking].some(
    (path) => path && valueAtPath(record, path),
  );
  const drafts = (mapsReasoning ? null : readKnownFormat(record, source)) ?? readHomeMade(record, map);
  const mappedId = map.id === undefined ? undefined : textOf(mappedValue(record, 'id', map.id));
  const problem = map.problem === undefined ? undefined : passageOf(valueAtPath(record, map.problem));
  const reference = map.reference === undefined ? undefined : valueAtPath(record, map.reference);
  const lacksReference = map.reference !== undefined && !reference;
  return drafts.map((draft) => ({
    ...draft,
    id: mappedId ?? draft.id ?? textOf(valueNamed(record, NAMES.id)),
    problem: problem ?? draft.problem,
    references: map.reference === undefined ? (draft.references ?? []) : passagesOf(reference),
    notes: [
      ...(draft.notes ?? []),
      ...(lacksReference ? [`There is no reference at "${map.reference}".`] : []),
    ],
  }));
}

function readKnownFormat(record: Value, source: SourceRecord): Draft[] | null {
  for (const format of JSON_FORMATS) {
    const drafts = format.read(record, source);
    if (drafts) return drafts;
  }
  return null;
}
