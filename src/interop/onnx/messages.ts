// The messages of onnx.proto that an export needs, each as its bytes. The numbers are that file's field numbers.

import { PbfWriter } from 'pbf';
import { describe, LanewiseError } from '../../core/errors.js';
import type { Label } from '../../core/types.js';

/** `TensorProto.DataType` */
export const DATA_TYPES = { int32: 6, int64: 7, string: 8, bool: 9, double: 11 } as const;
export type DataType = keyof typeof DATA_TYPES;

export interface Tensor {
  readonly type: DataType;
  readonly shape: readonly number[];
  readonly values: ArrayLike<Label>;
}

export type Attribute =
  | number
  | string
  | { readonly ints: readonly number[] }
  | { readonly floats: readonly number[] }
  | { readonly strings: readonly string[] }
  | Tensor;

export interface Operation {
  readonly operator: string;
  readonly inputs: readonly string[];
  readonly output: string;
  readonly attributes: Readonly<Record<string, Attribute>>;
  /** A runtime quotes it if the node fails. */
  readonly name?: string;
}

/** An input or output. Its first axis is the rows, of which there may be any number. */
export interface Port {
  readonly name: string;
  readonly type: DataType;
  /** None for a vector. */
  readonly cols?: number;
  readonly note?: string;
}

const IR_VERSION = 8;
/** The first in which ScatterElements can add. */
const OPSET = 16;
const ML_DOMAIN = 'ai.onnx.ml';
/** The first whose trees have float64 thresholds. */
const ML_OPSET = 3;
const ML_OPERATORS = ['LabelEncoder', 'TreeEnsembleRegressor'];
const LENGTH_DELIMITED = 2;

export function refusal(reason: string): LanewiseError {
  return new LanewiseError('INVALID_MODEL', `Cannot export the model to ONNX: ${reason}`);
}

function encode(write: (writer: PbfWriter) => void): Uint8Array {
  const writer = new PbfWriter();
  write(writer);
  return writer.finish().slice();
}

function nest(writer: PbfWriter, field: number, write: () => void): void {
  writer.writeMessage(field, write, undefined);
}

/** For the user's names, categories and labels, two of which could otherwise become the same bytes. */
function writeText(writer: PbfWriter, field: number, text: string): void {
  if (/\p{Cs}/u.test(text)) throw refusal(`${describe(text)} has half a surrogate pair, which UTF-8 cannot hold.`);
  writer.writeStringField(field, text);
}

function writeTensor(writer: PbfWriter, { type, shape, values }: Tensor): void {
  for (const size of shape) writer.writeVarintField(1, size);
  writer.writeVarintField(2, DATA_TYPES[type]);
  if (type === 'string') for (const text of values as string[]) writeText(writer, 6, text);
  else if (type === 'double') writer.writePackedDouble(10, values as number[]);
  else writer.writePackedVarint(type === 'int64' ? 7 : 5, values as number[]);
}

/** Gives its `AttributeType`. */
function writeAttributeValue(writer: PbfWriter, value: Attribute): number {
  if (typeof value === 'number') {
    writer.writeVarintField(3, value);
    return 2;
  }
  if (typeof value === 'string') {
    writer.writeStringField(4, value);
    return 3;
  }
  if ('floats' in value) {
    writer.writePackedFloat(7, value.floats as number[]);
    return 6;
  }
  if ('ints' in value) {
    writer.writePackedVarint(8, value.ints as number[]);
    return 7;
  }
  if ('strings' in value) {
    for (const text of value.strings) writeText(writer, 9, text);
    return 8;
  }
  nest(writer, 5, () => writeTensor(writer, value));
  return 4;
}

/** A field of `GraphProto`, as are the next two. */
export function nodeField({ operator, inputs, output, attributes, name }: Operation): Uint8Array {
  return encode((writer) =>
    nest(writer, 1, () => {
      for (const input of inputs) writer.writeStringField(1, input);
      writer.writeStringField(2, output);
      if (name) writer.writeStringField(3, name);
      writer.writeStringField(4, operator);
      for (const [key, value] of Object.entries(attributes)) {
        nest(writer, 5, () => {
          writer.writeStringField(1, key);
          writer.writeVarintField(20, writeAttributeValue(writer, value));
        });
      }
      if (ML_OPERATORS.includes(operator)) writer.writeStringField(7, ML_DOMAIN);
    }),
  );
}

export function initializerField(name: string, tensor: Tensor): Uint8Array {
  return encode((writer) =>
    nest(writer, 5, () => {
      writeTensor(writer, tensor);
      writer.writeStringField(8, name);
    }),
  );
}

export function portField(side: 'input' | 'output', { name, type, cols, note }: Port): Uint8Array {
  return encode((writer) => {
    const writeShape = (): void => {
      nest(writer, 1, () => writer.writeStringField(2, 'n'));
      if (cols !== undefined) nest(writer, 1, () => writer.writeVarintField(1, cols));
    };
    const writeTensorType = (): void => {
      writer.writeVarintField(1, DATA_TYPES[type]);
      nest(writer, 2, writeShape);
    };
    nest(writer, side === 'input' ? 11 : 12, () => {
      writeText(writer, 1, name);
      nest(writer, 2, () => nest(writer, 1, writeTensorType));
      if (note) writer.writeStringField(3, note);
    });
  });
}

/** A `ModelProto` up to the fields of its graph, which take `size` bytes. */
export function modelHead(graphName: string, metadata: Readonly<Record<string, string>>, size: number): Uint8Array {
  const name = encode((writer) => writer.writeStringField(2, graphName));
  return encode((writer) => {
    writer.writeVarintField(1, IR_VERSION);
    writer.writeStringField(2, 'lanewise');
    for (const [domain, version] of Object.entries({ '': OPSET, [ML_DOMAIN]: ML_OPSET })) {
      nest(writer, 8, () => {
        writer.writeStringField(1, domain);
        writer.writeVarintField(2, version);
      });
    }
    for (const [key, value] of Object.entries(metadata)) {
      nest(writer, 14, () => {
        writer.writeStringField(1, key);
        writer.writeStringField(2, value);
      });
    }
    writer.writeTag(7, LENGTH_DELIMITED);
    writer.writeVarint(name.length + size);
    writer.writeStringField(2, graphName);
  });
}
