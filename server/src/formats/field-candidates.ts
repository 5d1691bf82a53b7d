import { plainPassage } from '../core/text/passage';
import { FIELD_ROLES, type FieldCandidates, type FieldRole } from './field-map';
import { roleOfName } from './home-made/field-names';
import { candidatesFor, textFields, type Field } from './home-made/fields';
import type { SourceRecord } from './record';
import { parseJson } from './tree/parse-json';
import { parseRow } from './tree/parse-row';
import { Unreadable } from './unreadable';

/** For each role, the fields of a record that could fill it, so that a user can overrule a guess. */
export function fieldCandidates(record: SourceRecord): FieldCandidates[] {
  const fields = fieldsIn(record);
  if (fields.length === 0) return [];
  return FIELD_ROLES.map((role) => {
    const fitting = fields.filter(
      ({ value }) =>
        isShort(role) || (value.type !== 'number' && (role !== 'steps' || value.type === 'list')),
    );
    const byLength = isShort(role) ? fitting.toReversed() : fitting;
    const named = ({ path }: Field): number => Number(roleOfName(path.split('.').at(-1) ?? '') === role);
    return candidatesFor(
      role,
      byLength.toSorted((a, b) => named(b) - named(a)),
    );
  });
}

function isShort(role: FieldRole): boolean {
  return role === 'id' || role === 'reference';
}

function fieldsIn({ kind, text, table }: SourceRecord): Field[] {
  if (kind !== 'json' && kind !== 'row') return [];
  try {
    return textFields(table ? parseRow(text, table) : parseJson(plainPassage(text)), ['string', 'number']);
  } catch (error) {
    if (error instanceof Unreadable) return [];
    throw error;
  }
}
