import { sourceSpan, type Passage } from '../../core/text/passage';
import type { Span } from '../../core/text/span';

export interface Field {
  readonly path: string;
  readonly value: Value;
}

interface Content {
  readonly text?: string;
  readonly passage?: () => Passage;
  readonly items?: readonly Value[];
  readonly fields?: ReadonlyMap<string, Value>;
}

/** A parsed JSON value or table row that remembers its place. A lookup that fails gives `ABSENT`, so lookups chain. */
export class Value {
  #fields: readonly (Field & { readonly name: string })[] | undefined;

  constructor(
    /** Null and `NaN` are `empty`. */
    readonly type: 'object' | 'list' | 'string' | 'number' | 'boolean' | 'empty' | 'absent',
    readonly span: Span,
    private readonly content: Content = {},
  ) {}

  get exists(): boolean {
    return this.type !== 'absent';
  }

  /** A string's content, or a number or boolean as it is written. */
  get text(): string | undefined {
    return this.content.text;
  }

  get passage(): Passage | undefined {
    return this.content.passage?.();
  }

  get passages(): Passage[] {
    return this.oneOrMany.flatMap((item) => item.passage ?? []);
  }

  get number(): number | undefined {
    return this.text?.trim() && Number.isFinite(Number(this.text)) ? Number(this.text) : undefined;
  }

  get flag(): boolean | undefined {
    return FLAGS.get(this.number ?? this.text?.toLowerCase());
  }

  get items(): readonly Value[] {
    return this.content.items ?? [];
  }

  /** A list's items, or a single value as a list of one. */
  get oneOrMany(): readonly Value[] {
    return this.type === 'list' ? this.items : this.exists ? [this] : [];
  }

  /** Each with its plain name. */
  get fields(): readonly (Field & { readonly name: string })[] {
    if (!this.content.fields) return [];
    this.#fields ??= [...this.content.fields].map(([path, value]) => ({
      path,
      value,
      name: plainName(path),
    }));
    return this.#fields;
  }

  /** An empty value counts as absent. */
  at(...path: readonly (string | number)[]): Value {
    return path.reduce<Value>(Value.#child, this);
  }

  has(...path: readonly (string | number)[]): boolean {
    return this.at(...path).exists;
  }

  or(other: Value = ABSENT): Value {
    return this.exists ? this : other;
  }

  /** The first of these fields that is present. */
  firstOf(...keys: readonly string[]): Value {
    for (const key of keys) {
      const found = Value.#child(this, key);
      if (found.exists) return found;
    }
    return ABSENT;
  }

  /** The fields that have one of these plain names and are not empty, in the order of the names. */
  fieldsNamed(names: readonly string[]): Field[] {
    const named = this.fields.filter(({ name, value }) => names.includes(name) && value.type !== 'empty');
    return named.length > 1 ? named.sort((a, b) => names.indexOf(a.name) - names.indexOf(b.name)) : named;
  }

  named(names: readonly string[]): Value {
    return this.fieldsNamed(names)[0]?.value ?? ABSENT;
  }

  /** This string, with the items or the fields that its text spells out. */
  withChildrenOf({ content: { items, fields } }: Value): Value {
    return new Value(this.type, this.span, { ...this.content, items, fields });
  }

  static #child(holder: Value, key: string | number): Value {
    const found = typeof key === 'number' ? holder.content.items?.at(key) : holder.content.fields?.get(key);
    return found && found.type !== 'empty' ? found : ABSENT;
  }
}

export const ABSENT: Value = new Value('absent', { start: 0, end: 0 });

export function stringValue(passage: Passage, span = sourceSpan(passage)): Value {
  return new Value('string', span, { text: passage.text, passage: () => passage });
}

export function plainName(key: string): string {
  return key.toLowerCase().replace(/[\s_.-]/g, '');
}

const FLAGS = new Map<unknown, boolean>([
  [1, true],
  [0, false],
  ['true', true],
  ['false', false],
]);
