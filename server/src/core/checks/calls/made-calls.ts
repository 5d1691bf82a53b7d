import { isFields } from '../../../protocol/vocabulary';
import { argumentsOf, callsOf, type CallStep } from '../../trace/calls';
import { contextByStep } from '../../trace/events';
import type { Json, Tool } from '../../trace/trace';
import { shared } from '../subject/subject';

export interface MadeCall extends CallStep {
  /** Undefined if they are not JSON. */
  readonly given: Json | undefined;
  /** The same for calls that differ only in spacing and in the order of their keys. */
  readonly key: string;
  /** What the user last said, if they have spoken since the call before. */
  readonly asked: string | null;
}

const NAMES_NO_SERVER = /^(?:functions?|tools?|mcp|default_api)$/;

export const madeCalls = shared((subject): MadeCall[] => {
  const contextBefore = contextByStep(subject);
  return callsOf(subject).map((made, index, all) => {
    const since = (all[index - 1]?.step ?? made.step) + 1;
    const between = Array.from({ length: made.step + 1 - since }, (_, at) =>
      contextBefore(since + at),
    ).flat();
    const asked = between.findLast(({ role }) => role === 'user')?.text ?? null;
    const given = argumentsOf(made.call);
    const text = given === undefined ? made.call.arguments?.text.trim() : canonical(given);
    return { ...made, given, key: `${made.call.name} ${text}`, asked };
  });
});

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

/** One name may leave out a namespace that the other has, but two servers' tools are never the same. */
export function isSameTool(a: string, b: string): boolean {
  if (bareName(a) !== bareName(b)) return false;
  const [own = [], other = []] = [a, b].map((name) =>
    name
      .split(/__|[./:]/)
      .filter((part) => part && !NAMES_NO_SERVER.test(part))
      .reverse(),
  );
  return own.every((part, at) => part === (other[at] ?? part));
}

export function declarationOf(name: string, tools: readonly Tool[] = []): Tool | undefined {
  return tools.find((tool) => tool.name === name) ?? tools.find((tool) => isSameTool(tool.name, name));
}

export function wordsOfName(name: string): string[] {
  return bareName(name)
    .replace(/(?<=[a-z\d])(?=[A-Z])/g, ' ')
    .toLowerCase()
    .split(/[^a-z\d]+/)
    .filter(Boolean);
}

export function isList(value: Json | undefined): value is readonly Json[] {
  return Array.isArray(value);
}

function canonical(value: Json): string {
  return JSON.stringify(value, (_, part: Json) =>
    isFields(part) ? Object.fromEntries(Object.entries(part).sort(([a], [b]) => (a < b ? -1 : 1))) : part,
  );
}
