/** JSON Schema, as much of it as every server that constrains its output understands. */
export type Schema = Readonly<Record<string, unknown>>;

export const TEXT: Schema = { type: 'string' };
export const WHOLE_NUMBER: Schema = { type: 'integer' };

/** The fields are generated in the order given, so reasoning must come before verdicts. */
export function objectOf(properties: Readonly<Record<string, Schema>>): Schema {
  return { type: 'object', properties, required: Object.keys(properties), additionalProperties: false };
}

/** Every list is bounded, since a small model will otherwise repeat an item until its tokens run out. */
export function arrayOf(items: Schema, maxItems: number, minItems = 0): Schema {
  return { type: 'array', items, minItems, maxItems };
}

export function oneOf(...words: readonly string[]): Schema {
  return { type: 'string', enum: words };
}
