import {
  findNodeAtLocation,
  parse,
  parseTree,
  printParseErrorCode,
  type Node,
  type ParseError,
} from 'jsonc-parser';
import type { z } from 'zod';
import { RULE_IDS } from '../core/verdict/rules';
import { configSchema, type Config } from './config-schema';

export interface ParsedConfig extends Config {
  /** A later or an earlier release may have them. They are left out of `rules`. */
  readonly unknownRules: readonly string[];
}

type Issue = z.core.$ZodIssue;

interface Fault {
  readonly path: readonly (string | number)[];
  readonly text: string;
}

const TYPE_NAMES: Readonly<Partial<Record<string, string>>> = {
  string: 'text in double quotes',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  object: 'an object',
  record: 'an object',
};

/** Throws with each fault and its line. A file of comments alone sets nothing. */
export function parseConfig(source: string, configFile: string): ParsedConfig {
  if (source.includes('\0')) throw new Error(`${configFile} could not be read: it is not saved as UTF-8.`);
  const text = source.replace(/^\ufeff/, ' ');
  const lineAt = (offset: number): number => text.slice(0, offset).split(/\r\n?|\n/).length;
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  if (errors[0]) {
    const cause = printParseErrorCode(errors[0].error).replace(/\B[A-Z]/g, ' $&');
    throw new Error(`${configFile}:${lineAt(errors[0].offset)} is not valid JSON: ${cause.toLowerCase()}.`);
  }
  const unknownRules = takeUnknownRules(value);
  const result = configSchema.safeParse(value === undefined ? {} : value);
  if (result.success) return { ...result.data, unknownRules };
  const tree = parseTree(text);
  const faults = result.error.issues
    .flatMap(faultsOf)
    .map((fault) => ({ ...fault, offset: offsetOf(fault.path, tree) }))
    .sort((a, b) => a.offset - b.offset)
    .map((fault) => `Line ${lineAt(fault.offset)}: ${fault.text}.`);
  throw new Error(`${configFile} is not a valid config. ${faults.join(' ')}`);
}

function takeUnknownRules(config: unknown): string[] {
  const rules = (config as { rules?: unknown } | null | undefined)?.rules;
  if (typeof rules !== 'object' || rules === null || Array.isArray(rules)) return [];
  const unknown = Object.keys(rules).filter((name) => !RULE_IDS.includes(name));
  for (const name of unknown) Reflect.deleteProperty(rules, name);
  return unknown;
}

function faultsOf(issue: Issue): Fault[] {
  const path = issue.path.filter((part) => typeof part !== 'symbol');
  const key = path.findLast((part) => typeof part === 'string');
  if (issue.code === 'unrecognized_keys')
    return issue.keys.map((name) => ({ path: [...path, name], text: `"${name}" is not a known key` }));
  const demand = demandOf(issue);
  if (demand === null) return [{ path, text: issue.message }];
  const subject = typeof path.at(-1) === 'number' ? `each of "${key ?? ''}"` : `"${key ?? ''}"`;
  return [{ path, text: `${key === undefined ? 'the file' : subject} must ${demand}` }];
}

/** Null where the schema has words of its own. */
function demandOf(issue: Issue): string | null {
  switch (issue.code) {
    case 'invalid_type':
      return `be ${TYPE_NAMES[issue.expected] ?? issue.expected}`;
    case 'invalid_value':
      return issue.values.length > 1 ? oneOf(issue.values) : null;
    case 'invalid_union':
      return 'options' in issue && issue.options ? oneOf(issue.options) : null;
    case 'too_big':
      return `be at most ${issue.maximum}`;
    case 'too_small':
      if (issue.origin === 'string') return 'not be empty';
      return `be ${issue.inclusive ? 'at least' : 'above'} ${issue.minimum}`;
    default:
      return null;
  }
}

function oneOf(values: readonly unknown[]): string {
  return `be one of ${values.map((value) => JSON.stringify(value)).join(', ')}`;
}

/** A key that is missing is placed at the object that lacks it. */
function offsetOf(path: Fault['path'], tree: Node | undefined): number {
  if (!tree || path.length === 0) return tree?.offset ?? 0;
  return findNodeAtLocation(tree, [...path])?.offset ?? offsetOf(path.slice(0, -1), tree);
}
