// The part of onnx.proto that our graphs use. The numbers are its field numbers.
import { BinaryWriter, WireType } from '@bufbuild/protobuf/wire';

/** One encoded field. A message is its fields, one after the other. */
export type Field = Uint8Array;

/** A bare number is an integer. */
type Attribute =
  number | readonly number[] | { readonly float: number } | { readonly graph: readonly Field[] };

export type Attributes = Readonly<Record<string, Attribute>>;

/** A name stands for a size that varies. */
export type Dims = readonly (number | string)[];

export const ELEMENT = { float: 1, uint8: 2, int8: 3, int32: 6, int64: 7 } as const;

const IR_VERSION = 8;
const OPSETS = { '': 17, 'com.microsoft': 1 };
const ATTRIBUTE_TYPE = { float: 1, integer: 2, graph: 5, integers: 7 };
const VALUE_FIELD = { input: 11, output: 12 };
const EXTERNAL = 1;

/** The graph's fields may come in any order. */
export function encodeModel(graph: readonly Field[]): Uint8Array {
  return Buffer.concat([
    integer(1, IR_VERSION),
    text(2, 'steplint'),
    message(7, [text(2, 'model'), ...graph]),
    ...Object.entries(OPSETS).map(([domain, version]) => message(8, [text(1, domain), integer(2, version)])),
  ]);
}

/** The operator comes with its domain, if it has one: `com.microsoft.QuickGelu`. */
export function nodeField(
  operator: string,
  inputs: string[],
  outputs: string[],
  attributes: Attributes,
): Field {
  const dot = operator.lastIndexOf('.');
  return message(1, [
    ...inputs.map((name) => text(1, name)),
    ...outputs.map((name) => text(2, name)),
    text(4, operator.slice(dot + 1)),
    ...Object.entries(attributes).map(([name, value]) => message(5, [text(1, name), ...attribute(value)])),
    text(7, operator.slice(0, Math.max(0, dot))),
  ]);
}

export function tensorField(
  { name, element, dims }: { name: string; element: number; dims: readonly number[] },
  data: Uint8Array | { location: string; offset: number; length: number },
): Field {
  const head = [...dims.map((size) => integer(1, size)), integer(2, element), text(8, name)];
  if (data instanceof Uint8Array) return message(5, [...head, message(9, [data])]);
  const place = Object.entries(data).map(([key, value]) => message(13, [text(1, key), text(2, `${value}`)]));
  return message(5, [...head, ...place, integer(14, EXTERNAL)]);
}

export function valueField(kind: keyof typeof VALUE_FIELD, name: string, element: number, dims: Dims): Field {
  const shape = dims.map((size) => message(1, [typeof size === 'number' ? integer(1, size) : text(2, size)]));
  const type = message(2, [message(1, [integer(1, element), message(2, shape)])]);
  return message(VALUE_FIELD[kind], [text(1, name), type]);
}

function attribute(value: Attribute): Field[] {
  if (typeof value === 'number') return [integer(3, value), integer(20, ATTRIBUTE_TYPE.integer)];
  if ('float' in value) return [float(2, value.float), integer(20, ATTRIBUTE_TYPE.float)];
  if ('graph' in value)
    return [message(6, [text(2, 'branch'), ...value.graph]), integer(20, ATTRIBUTE_TYPE.graph)];
  return [...value.map((item) => integer(8, item)), integer(20, ATTRIBUTE_TYPE.integers)];
}

function integer(field: number, value: number): Field {
  return new BinaryWriter().tag(field, WireType.Varint).int64(value).finish();
}

function float(field: number, value: number): Field {
  return new BinaryWriter().tag(field, WireType.Bit32).float(value).finish();
}

function text(field: number, value: string): Field {
  return message(field, [Buffer.from(value)]);
}

function message(field: number, fields: readonly Field[]): Field {
  return new BinaryWriter().tag(field, WireType.LengthDelimited).bytes(Buffer.concat(fields)).finish();
}
