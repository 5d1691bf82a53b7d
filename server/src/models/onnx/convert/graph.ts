import { open, writeFile, type FileHandle } from 'node:fs/promises';
import path from 'node:path';
import { ELEMENT, encodeModel, nodeField, tensorField, valueField } from './protobuf';
import type { Attributes, Dims, Field } from './protobuf';

/** Weights start at a page, so that onnxruntime can map them and let each go once it is packed. */
const ALIGNMENT = 4096;

type Values = Float32Array | Int8Array | Uint8Array | Int32Array | BigInt64Array;

/** Builds an ONNX file. Weights go to a second file as they come, so none is kept and protobuf's 2 GB is no limit. */
export class Graph {
  readonly #fields: Field[] = [];
  /** Where nodes and outputs go: the graph itself, or the branch that is being built. */
  #body = this.#fields;
  readonly #constants = new Map<string, string>();
  readonly #weights: FileHandle;
  readonly #location: string;
  #written = 0;
  #names = 0;

  static async write(file: string, build: (graph: Graph) => Promise<void>): Promise<void> {
    const weightsFile = file.replace(/\.onnx$/, '.data');
    const weights = await open(weightsFile, 'w');
    try {
      const graph = new Graph(weights, path.basename(weightsFile));
      await build(graph);
      await writeFile(file, encodeModel(graph.#fields));
    } finally {
      await weights.close();
    }
  }

  private constructor(weights: FileHandle, location: string) {
    this.#weights = weights;
    this.#location = location;
  }

  input(name: string, element: keyof typeof ELEMENT, dims: Dims): string {
    this.#fields.push(valueField('input', name, ELEMENT[element], dims));
    return name;
  }

  output(name: string, value: string, dims: Dims): void {
    this.#body.push(nodeField('Identity', [value], [name], {}));
    this.#body.push(valueField('output', name, ELEMENT.float, dims));
  }

  /** Adds a node and names its first output. It gives any `more` too, which `name()` has named. */
  node(operator: string, inputs: string[], attributes: Attributes = {}, more: string[] = []): string {
    const output = this.name();
    this.#body.push(nodeField(operator, inputs, [output, ...more], attributes));
    return output;
  }

  /** A value that one of two branches works out, as the condition decides in each run. */
  choose(condition: string, dims: Dims, ifTrue: () => string, ifFalse: () => string): string {
    const branch = (build: () => string): { graph: Field[] } => {
      const [outer, graph] = [this.#body, [] as Field[]];
      this.#body = graph;
      this.output(this.name(), build(), dims);
      this.#body = outer;
      return { graph };
    };
    return this.node('If', [condition], { then_branch: branch(ifTrue), else_branch: branch(ifFalse) });
  }

  name(): string {
    return `v${this.#names++}`;
  }

  reshape(value: string, dims: readonly number[]): string {
    return this.node('Reshape', [value, this.constant(BigInt64Array.from(dims, BigInt), [dims.length])]);
  }

  /** A small tensor, stored once in the graph itself. */
  constant(values: Values, dims: readonly number[] = []): string {
    const element = elementOf(values);
    const key = [element, dims, values].join(' ');
    const known = this.#constants.get(key);
    if (known) return known;
    const name = this.name();
    this.#constants.set(key, name);
    this.#fields.push(tensorField({ name, element, dims }, bytesOf(values)));
    return name;
  }

  async weight(values: Values, dims: readonly number[] = [values.length]): Promise<string> {
    const name = this.name();
    const data = { location: this.#location, offset: this.#written, length: values.byteLength };
    this.#fields.push(tensorField({ name, element: elementOf(values), dims }, data));
    const padding = new Uint8Array((ALIGNMENT - (data.length % ALIGNMENT)) % ALIGNMENT);
    this.#written += data.length + padding.length;
    await this.#weights.appendFile(bytesOf(values));
    await this.#weights.appendFile(padding);
    return name;
  }
}

function bytesOf(values: Values): Uint8Array {
  return new Uint8Array(values.buffer, values.byteOffset, values.byteLength);
}

function elementOf(values: Values): number {
  if (values instanceof Float32Array) return ELEMENT.float;
  if (values instanceof Int32Array) return ELEMENT.int32;
  if (values instanceof BigInt64Array) return ELEMENT.int64;
  return values instanceof Int8Array ? ELEMENT.int8 : ELEMENT.uint8;
}
