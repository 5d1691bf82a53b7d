// The part of onnx.proto that our graphs use. The numbers are its field numbers.
import { BinaryWriter, WireType } from '@bufbuild/protobuf/wire';

const ELEMENT = { float: 1, uint8: 2, int8: 3, int32: 6, int64: 7 } as const;
export type Element = keyof typeof ELEMENT;

/** A bare number is an integer. */
export type Attribute = number | readonly number[] | { readonly float: number };

export interface OnnxNode {
  /** With its domain, if it has one: `com.microsoft.QuickGelu`. */
  readonly operator: string;
  readonly inputs: readonly string[];
  readonly outputs: readonly string[];
  readonly attributes: Readonly<Record<string, Attribute>>;
}

export interface OnnxValue {
  readonly name: string;
  readonly element: Element;
  /** A name stands for a size that varies. */
  readonly dims: readonly (number | string)[];
}

export interface OnnxTensor extends OnnxValue {
  readonly dims: readonly number[];
  readonly data: Uint8Array | { readonly location: string; readonly offset: number; readonly length: number };
}

export interface OnnxGraph {
  readonly nodes: OnnxNode[];
  readonly tensors: OnnxTensor[];
  readonly inputs: OnnxValue[];
  readonly outputs: OnnxValue[];
}

const IR_VERSION = 8;
const OPSETS = { '': 17, 'com.microsoft': 1 };
const ATTRIBUTE_TYPE = { float: 1, integer: 2, integers: 7 };
const EXTERNAL = 1;

type Field = (writer: BinaryWriter) => unknown;

export function encodeModel({ nodes, tensors, inputs, outputs }: OnnxGraph): Uint8Array {
  const fields = [
    integer(1, IR_VERSION),
    text(2, 'steplint'),
    message(7, [
      ...nodes.map((node) => message(1, nodeFields(node))),
      text(2, 'model'),
      ...tensors.map((tensor) => message(5, tensorFields(tensor))),
      ...inputs.map((value) => message(11, valueFields(value))),
      ...outputs.map((value) => message(12, valueFields(value))),
    ]),
    ...Object.entries(OPSETS).map(([domain, version]) => message(8, [text(1, domain), integer(2, version)])),
  ];
  const writer = new BinaryWriter();
  for (const field of fields) field(writer);
  return writer.finish();
}

function nodeFields({ operator, inputs, outputs, attributes }: OnnxNode): Field[] {
  const dot = operator.lastIndexOf('.');
  return [
    ...inputs.map((name) => text(1, name)),
    ...outputs.map((name) => text(2, name)),
    text(4, operator.slice(dot + 1)),
    ...Object.entries(attributes).map(([name, value]) =>
      message(5, [text(1, name), ...attributeFields(value)]),
    ),
    text(7, operator.slice(0, Math.max(0, dot))),
  ];
}

function attributeFields(value: Attribute): Field[] {
  if (typeof value === 'number') return [integer(3, value), integer(20, ATTRIBUTE_TYPE.integer)];
  if ('float' in value) {
    return [(writer) => writer.tag(2, WireType.Bit32).float(value.float), integer(20, ATTRIBUTE_TYPE.float)];
  }
  return [...value.map((item) => integer(8, item)), integer(20, ATTRIBUTE_TYPE.integers)];
}

function tensorFields({ name, element, dims, data }: OnnxTensor): Field[] {
  const head = [...dims.map((size) => integer(1, size)), integer(2, ELEMENT[element]), text(8, name)];
  if (data instanceof Uint8Array)
    return [...head, (writer) => writer.tag(9, WireType.LengthDelimited).bytes(data)];
  const place = Object.entries(data).map(([key, value]) =>
    message(13, [text(1, key), text(2, String(value))]),
  );
  return [...head, ...place, integer(14, EXTERNAL)];
}

function valueFields({ name, element, dims }: OnnxValue): Field[] {
  const shape = dims.map((size) => message(1, [typeof size === 'number' ? integer(1, size) : text(2, size)]));
  return [text(1, name), message(2, [message(1, [integer(1, ELEMENT[element]), message(2, shape)])])];
}

function integer(field: number, value: number): Field {
  return (writer) => writer.tag(field, WireType.Varint).int64(value);
}

function text(field: number, value: string): Field {
  return (writer) => writer.tag(field, WireType.LengthDelimited).string(value);
}

function message(field: number, fields: readonly Field[]): Field {
  return (writer) => {
    writer.tag(field, WireType.LengthDelimited).fork();
    for (const inner of fields) inner(writer);
    writer.join();
  };
}
