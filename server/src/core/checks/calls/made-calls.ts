import { argumentsOf, callsOf, type CallStep } from '../../trace/calls';
import type { Json } from '../../trace/trace';
import { shared } from '../subject/subject';

export interface MadeCall extends CallStep {
  /** Undefined if they are not JSON. */
  readonly given: Json | undefined;
  /** The same for calls that differ only in spacing and in the order of their keys. */
  readonly key: string;
}

export const madeCalls = shared((subject): MadeCall[] =>
  callsOf(subject).map((made) => {
    const given = argumentsOf(made.call);
    const text = given === undefined ? made.call.arguments?.text.trim() : canonical(given);
    return { ...made, given, key: `${made.call.name} ${text}` };
  }),
);

export function hasFailed({ call }: CallStep): boolean {
  return call.result?.failed === true;
}

export function hasSucceeded({ call }: CallStep): boolean {
  return call.result?.failed === false;
}

/** Without a namespace, as in `functions.search` or `mcp__github__list_issues`. */
export function bareName(name: string): string {
  return name.split(/__|[./:]/).findLast(Boolean) ?? name;
}

export function wordsOfName(name: string): string[] {
  return bareName(name)
    .replace(/(?<=[a-z\d])(?=[A-Z])/g, ' ')
    .toLowerCase()
    .split(/[^a-z\d]+/)
    .filter(Boolean);
}

export function isFields(value: Json | undefined): value is Readonly<Record<string, Json>> {
  return typeof value === 'object' && value !== null && !isList(value);
}

export function isList(value: Json | undefined): value is readonly Json[] {
  return Array.isArray(value);
}

function canonical(value: Json): string {
  return JSON.stringify(value, (_, part: Json) =>
    isFields(part) ? Object.fromEntries(Object.entries(part).sort(([a], [b]) => (a < b ? -1 : 1))) : part,
  );
}
