import { ABSENT, Value } from '../../tree/value';
import { spanOver } from '../lines';

type Entry = readonly [path: readonly string[], value: Value];

/** A span's attributes by their dotted names, whether the file has them as OTLP's list, flat or nested. */
export class Attributes {
  readonly #values = new Map<string, Value>();

  constructor(...holders: readonly Value[]) {
    for (const holder of holders) this.#add('', holder.type === 'list' ? fromPairs(holder) : holder);
  }

  /** The first of these that is present. */
  get(...names: readonly string[]): Value {
    return names.reduce((found, name) => found.or(this.#values.get(name)), ABSENT);
  }

  /** What was flattened under a name, as in `prompt.0.role`, put together again. `rename` may drop a key from a path. */
  under(name: string, rename: (key: string) => string | null = (key) => key): Value {
    const entries: Entry[] = [];
    const collect = (path: readonly string[], value: Value): void => {
      const keyed = (key: string): string[] => [
        ...path,
        ...key.split('.').flatMap((each) => rename(each) ?? []),
      ];
      if (value.type === 'list')
        value.items.forEach((item, index) => collect([...path, String(index)], item));
      else if (value.type !== 'object' || path.at(-1) === 'arguments') entries.push([path, value]);
      else for (const field of value.fields) collect(keyed(field.path), field.value);
    };
    const inside = [...this.#values].filter(([key]) => key.startsWith(`${name}.`));
    const fields = new Map(inside.map(([key, value]) => [key.slice(name.length + 1), value]));
    collect([], this.#values.get(name) ?? new Value('object', ABSENT.span, { fields }));
    return treeOf(entries, 0);
  }

  #add(prefix: string, holder: Value): void {
    for (const { path, value } of holder.fields) {
      const name = (prefix + path).replace(/^attributes\./, '');
      if (value.type !== 'empty') this.#values.set(name, value);
      this.#add(`${name}.`, value);
    }
  }
}

const INDEX = /^\d+$/;
/** No convention nests deeper, and a name may have any number of dots. */
const DEEPEST = 12;

function fromPairs(pairs: Value): Value {
  const fields = new Map(pairs.items.map((pair) => [pair.at('key').text ?? '', plain(pair.at('value'))]));
  return new Value('object', pairs.span, { fields });
}

/** OTLP wraps each value in the name of its type. */
function plain(wrapped: Value): Value {
  if (wrapped.type !== 'object') return wrapped;
  const { name, value } = wrapped.fields[0] ?? { name: '', value: ABSENT };
  if (name === 'kvlistvalue') return fromPairs(value.at('values'));
  if (name !== 'arrayvalue') return value;
  return new Value('list', value.span, { items: value.at('values').items.map(plain) });
}

function treeOf(entries: readonly Entry[], depth: number): Value {
  const branches = new Map<string, Entry[]>();
  for (const entry of entries) {
    const key = entry[0][depth];
    if (key === undefined || depth === DEEPEST) return entry[1];
    const branch = branches.get(key) ?? [];
    if (branch.push(entry) === 1) branches.set(key, branch);
  }
  if (branches.size === 0) return ABSENT;
  const children = [...branches].map(([key, branch]) => [key, treeOf(branch, depth + 1)] as const);
  const span = spanOver(children.map(([, child]) => child));
  const items = children.filter(([key]) => INDEX.test(key)).sort(([a], [b]) => Number(a) - Number(b));
  if (items.length === 0) return new Value('object', span, { fields: new Map(children) });
  return new Value('list', span, { items: items.map(([, item]) => item) });
}
