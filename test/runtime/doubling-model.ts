/** The bytes of an ONNX graph that computes y = x + x on floats. Numbers are ONNX's protobuf field numbers. */
export function doublingModel(): Buffer {
  const floats = (name: string) => [...text(1, name), ...nested(2, nested(1, integer(1, 1)))];
  const node = [...text(1, 'x'), ...text(1, 'x'), ...text(2, 'y'), ...text(4, 'Add')];
  const graph = [...nested(1, node), ...text(2, 'g'), ...nested(11, floats('x')), ...nested(12, floats('y'))];
  return Buffer.from([...integer(1, 8), ...nested(7, graph), ...nested(8, integer(2, 13))]);
}

const integer = (field: number, value: number) => [field << 3, value];
const nested = (field: number, bytes: number[]) => [(field << 3) | 2, bytes.length, ...bytes];
const text = (field: number, value: string) => nested(field, [...Buffer.from(value)]);
