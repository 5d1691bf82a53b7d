import type { Failure } from '../protocol/report';

export const FIELD_ROLES = [
  'problem',
  'response',
  'thinking',
  'steps',
  'answer',
  'reference',
  'grade',
  'context',
  'system',
  'id',
] as const;

export type FieldRole = (typeof FIELD_ROLES)[number];

/** Where a home-made format keeps each part: a column's name, or a path such as `cot.generation` or `outputs[0].text`. */
export type FieldMap = Readonly<Partial<Record<FieldRole, string>>>;

/** The paths that a user can choose from for one role, likeliest first. */
export type FieldCandidates = NonNullable<Failure['candidates']>;

/** Reads `problem=PATH,response=PATH`. Throws a `SyntaxError` whose message is meant for the user. */
export function parseFieldMap(text: string): FieldMap {
  const map: Partial<Record<FieldRole, string>> = {};
  for (const entry of text.split(NEXT_ENTRY)) {
    const [name = '', ...rest] = entry.split('=');
    const role = FIELD_ROLES.find((each) => each === name.trim().toLowerCase());
    const path = rest.join('=').trim();
    if (!role || path === '') {
      throw new SyntaxError(`"${entry}" is not ROLE=PATH, where ROLE is one of ${FIELD_ROLES.join(', ')}.`);
    }
    map[role] = path;
  }
  return map;
}

/** A column's name may hold a comma. */
const NEXT_ENTRY = /,(?= ?\w+ ?=)/;
