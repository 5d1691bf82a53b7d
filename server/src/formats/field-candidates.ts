import { FIELD_ROLES, type FieldCandidates, type FieldRole } from './field-map';
import { candidatesFor, roleOfPath, textFields } from './fields/paths';
import { valueOf } from './read';
import { Unreadable, type SourceRecord } from './record';
import type { Field } from './tree/value';

/** For each role, the fields of a record that could fill it, so that a user can overrule a guess. */
export function fieldCandidates(record: SourceRecord): FieldCandidates[] {
  const fields = fieldsIn(record);
  if (fields.length === 0) return [];
  return FIELD_ROLES.map((role) => {
    const fits = ({ value }: Field): boolean =>
      role === 'steps' ? value.type === 'list' : value.type !== 'number' && value.type !== 'boolean';
    const fitting = SHORT_ROLES.includes(role) ? fields.toReversed() : fields.filter(fits);
    const named = ({ path }: Field): number => Number(roleOfPath(path) === role);
    fitting.sort((a, b) => named(b) - named(a));
    return candidatesFor(role, fitting);
  });
}

const SHORT_ROLES: readonly FieldRole[] = ['id', 'reference', 'answer', 'grade'];

function fieldsIn(record: SourceRecord): Field[] {
  try {
    return record.kind === 'json' || record.table
      ? textFields(valueOf(record), ['string', 'number', 'boolean'])
      : [];
  } catch (error) {
    if (error instanceof Unreadable) return [];
    throw error;
  }
}
