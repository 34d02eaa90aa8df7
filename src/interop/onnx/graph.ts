// An ONNX graph in the making. A value is known by its name, and each part is encoded as it is added.

import { limitExceeded } from '../../core/errors.js';
import type { Label } from '../../core/types.js';
import {
  type Attribute,
  DATA_TYPES,
  type DataType,
  initializerField,
  modelHead,
  nodeField,
  type Port,
  portField,
} from './messages.js';

/** Protobuf readers refuse a longer message. */
const MAX_BYTES = 2 ** 31 - 1;

/** The first of `name`, `name_`, `name__`, … that is free. */
export function freeName(name: string, taken: { has(name: string): boolean }): string {
  let free = name;
  while (taken.has(free)) free += '_';
  return free;
}

export class Graph {
  private readonly fields: Uint8Array[] = [];
  private readonly names: Set<string>;
  private size = 0;

  /** No other value takes one of the `reserved` names, which are for the inputs. */
  constructor(reserved: Iterable<string>) {
    this.names = new Set(reserved);
  }

  input(port: Port): string {
    this.add(portField('input', port));
    return port.name;
  }

  output(value: string, port: Port): void {
    const name = this.claim(port.name);
    this.add(nodeField({ operator: 'Identity', inputs: [value], output: name, attributes: {} }));
    this.add(portField('output', { ...port, name }));
  }

  constant(type: DataType, values: ArrayLike<Label>, shape: readonly number[] = [values.length]): string {
    if (type === 'double') this.expect(8 * values.length);
    const name = this.claim(`c${this.fields.length}`);
    this.add(initializerField(name, { type, shape, values }));
    return name;
  }

  apply(operator: string, inputs: readonly string[], attributes: Record<string, Attribute> = {}): string {
    const output = this.claim(`${operator}${this.fields.length}`);
    this.add(nodeField({ operator, inputs, output, attributes }));
    return output;
  }

  cast(value: string, type: DataType): string {
    return this.apply('Cast', [value], { to: DATA_TYPES[type] });
  }

  /** Matrices side by side. */
  join(values: readonly string[]): string {
    return values.length === 1 ? values[0] : this.apply('Concat', values, { axis: 1 });
  }

  /** Some columns of a matrix. */
  pick(matrix: string, columns: readonly number[]): string {
    return this.apply('Gather', [matrix, this.constant('int64', columns)], { axis: 1 });
  }

  /** Arithmetic on a matrix, with one operand for all its columns or one for each. */
  calculate(operator: 'Add' | 'Sub' | 'Mul' | 'Div', matrix: string, operands: ArrayLike<number>): string {
    const neutral = Number(operator === 'Mul' || operator === 'Div');
    if (Array.from(operands).every((operand) => operand === neutral)) return matrix;
    let operand = this.constant('double', operands);
    // ONNX Runtime drops a step whose one constant is neutral in float32. It cannot see through this.
    if (operands.length === 1 && Math.fround(operands[0]) === neutral) {
      operand = this.apply('Expand', [operand, this.apply('Shape', [matrix])]);
    }
    return this.apply(operator, [matrix, operand]);
  }

  /** `row`, once for each row of `matrix`. */
  repeat(row: ArrayLike<number>, matrix: string): string {
    const rows = this.apply('Shape', [matrix], { end: 1 });
    const shape = this.apply('Concat', [rows, this.constant('int64', [row.length])], { axis: 0 });
    return this.apply('Expand', [this.constant('double', row), shape]);
  }

  /** `scores`, in a run that fails if any of `faults` is true. ONNX's one way to throw is an index out of bounds. */
  unless(faults: string, message: string, scores: string): string {
    const index = this.apply('ReduceSum', [this.cast(faults, 'int64'), this.constant('int64', [1])]);
    const inputs = [this.constant('double', [0]), index];
    const output = this.claim(`Gather${this.fields.length}`);
    this.add(nodeField({ operator: 'Gather', inputs, output, attributes: {}, name: message }));
    return this.apply('Add', [scores, output]);
  }

  /** Refuses the model now, if this many more bytes would not fit. */
  expect(bytes: number): void {
    if (this.size + bytes <= MAX_BYTES) return;
    throw limitExceeded('As ONNX this model would take more than 2 GiB, which is the most that a protobuf file holds.');
  }

  finish(name: string, metadata: Record<string, string>): Uint8Array<ArrayBuffer> {
    const head = modelHead(name, metadata, this.size);
    this.expect(head.length);
    const file = new Uint8Array(head.length + this.size);
    let at = 0;
    for (const field of [head, ...this.fields]) {
      file.set(field, at);
      at += field.length;
    }
    return file;
  }

  private claim(wanted: string): string {
    const name = freeName(wanted, this.names);
    this.names.add(name);
    return name;
  }

  private add(field: Uint8Array): void {
    this.expect(field.length);
    this.fields.push(field);
    this.size += field.length;
  }
}
