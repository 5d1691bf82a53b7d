import { hasRole } from '../chat/roles';
import { isWorking } from '../fields/guess';
import { holdsTrace, NAMES, roleOfName } from '../fields/names';
import type { ReadOptions } from '../record';
import { parseJsonLoosely } from '../tree/parse-json';
import type { Field, Value } from '../tree/value';
import type { Cut } from './scanner';

/**
 * For a home-made file whose records are in lists, the test for an item of a list that is no record. A further list,
 * such as a second split or model, may lie far past the file's start, so its items are judged as they come.
 */
export function strayTest(
  root: Value,
  options: ReadOptions,
): ((text: string, cut: Cut) => boolean) | undefined {
  const first = ownList(root, options);
  if (!first) return undefined;
  const lists = new WeakSet<readonly string[]>();
  return (text, { list }) => {
    if (!list || isSamePath(list, first.path) || lists.has(list)) return false;
    const item = parseJsonLoosely(text);
    if (isExample(item, list) || !isFurtherRecord(item, first.sample, options)) return true;
    lists.add(list);
    return false;
  };
}

/** The first list of records. The examples of a prompt count only where there is no other. */
function ownList(root: Value, options: ReadOptions): { path: string[]; sample: Value } | null {
  if (root.type === 'list') return isMessage(root.at(0)) ? null : { path: [], sample: root.at(0) };
  const search = ({ fields }: Value, outer: string[]): { path: string[]; sample: Value }[] => {
    const asks = fields.some(
      (field) => isProblem(field) && field.value.type === 'string' && field.path !== 'task',
    );
    if (asks && !fields.some(({ value }) => value.at(0).fields.some(isProblem))) return [];
    return fields.flatMap(({ path: key, value }) => {
      const path = [...outer, key];
      const sample = value.items.slice(0, ITEMS_TRIED).find((item) => isRecord(item, options));
      return sample ? { path, sample } : path.length < DEEPEST_LIST ? search(value, path) : [];
    });
  };
  const lists = isRecord(root, options) ? [] : search(root, []);
  return lists.find(({ path, sample }) => !isExample(sample, path)) ?? lists[0] ?? null;
}

const ITEMS_TRIED = 10;
const DEEPEST_LIST = 3;
const EXAMPLES = /shot|^demo|^exemplar|^in.?context/i;

/** `few_shot` may also name a run, whose records then have a response. */
function isExample(item: Value, path: readonly string[]): boolean {
  return path.some((key) => EXAMPLES.test(key)) && !item.named(NAMES.response).exists;
}

function isRecord(value: Value, { map }: ReadOptions): boolean {
  const mapped = Object.values(map ?? {}).map((path) => path.split(/[.[]/)[0] ?? path);
  return holdsTrace(value) || (mapped.length > 0 && mapped.every((key) => value.has(key)));
}

/** A problem with working in a field that we do not know is one too, so that the user is asked for its name. */
function isFurtherRecord(item: Value, sample: Value, options: ReadOptions): boolean {
  const isUnknownWork = ({ path, value }: Field): boolean =>
    roleOfName(path) === undefined && isWorking(value);
  return (
    isRecord(item, options) ||
    isLike(item, sample) ||
    (item.fields.some(isProblem) && item.fields.some(isUnknownWork))
  );
}

/** A record that lacks a field, as one whose request failed does, still has most of the others. */
function isLike({ fields }: Value, sample: Value): boolean {
  const shared = sample.fields.filter(({ path }) => fields.some((field) => field.path === path));
  return (
    2 * shared.length >= sample.fields.length &&
    shared.some(({ path }) => (roleOfName(path) ?? 'id') !== 'id')
  );
}

export function isSamePath(a: readonly string[], b: readonly string[]): boolean {
  return a.length === b.length && a.every((key, index) => key === b[index]);
}

function isProblem({ path }: Field): boolean {
  return roleOfName(path) === 'problem';
}

function isMessage(value: Value): boolean {
  const keys = value.fields.map(({ path }) => path);
  const isShareGpt = keys.includes('from') && keys.includes('value');
  if (!keys.includes('role') && !keys.includes('from') && hasRole(value)) return true;
  return !holdsTrace(value) && (keys.includes('role') || isShareGpt || keys.join() === 'content');
}
