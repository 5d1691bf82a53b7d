/** JSON Schema, as much of it as every server that constrains its output understands. */
export type Schema = Readonly<Record<string, unknown>>;

export const TEXT: Schema = { type: 'string' };
export const WHOLE_NUMBER: Schema = { type: 'integer' };

/** The fields are generated in the order given, so reasoning must come before verdicts. */
export function objectOf(properties: Readonly<Record<string, Schema>>): Schema {
  return { type: 'object', properties, required: Object.keys(properties), additionalProperties: false };
}

export function arrayOf(items: Schema, count?: number): Schema {
  return { type: 'array', items, ...(count !== undefined && { minItems: count, maxItems: count }) };
}

export function oneOf(...words: readonly string[]): Schema {
  return { type: 'string', enum: words };
}
