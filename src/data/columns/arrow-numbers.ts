// Arrow's numeric and temporal types, as float64.

import type { NumericArray } from '../../core/types.js';
import type { NumberArray } from './column.js';

/** The `typeId`s of Arrow's Schema.fbs. Both libraries give a dictionary -1. */
export const Type = {
  dictionary: -1,
  int: 2,
  float: 3,
  utf8: 5,
  bool: 6,
  decimal: 7,
  date: 8,
  time: 9,
  timestamp: 10,
  duration: 18,
  largeUtf8: 20,
  runEndEncoded: 22,
} as const;

export interface VectorType {
  readonly typeId: number;
  readonly bitWidth?: number;
  readonly isSigned?: boolean;
  readonly signed?: boolean;
  readonly precision?: number;
  readonly scale?: number;
  readonly unit?: number;
  readonly children?: readonly { readonly type: VectorType }[];
}

/** Where the libraries' names differ, apache-arrow's comes first. Its `offset` applies only to buffers of bits. */
export interface Chunk {
  readonly length: number;
  readonly nullCount: number;
  readonly values: NumericArray;
  readonly offset?: number;
  readonly nullBitmap?: Uint8Array;
  readonly validity?: Uint8Array;
  readonly valueOffsets?: ArrayLike<number | bigint>;
  readonly offsets?: ArrayLike<number | bigint>;
  readonly dictionary?: unknown;
  readonly children?: readonly Chunk[];
}

export interface NumberReader {
  /** The size of a value, unless the buffer is a typed array of the very numbers. */
  readonly bytes?: number;
  readonly isDate?: boolean;
  /** Whether values from 2⁵³ up are integers that may have been rounded. */
  readonly mayRound?: boolean;
  read(chunk: Chunk, into: Float64Array): void;
}

const WORD = 2 ** 32;
const DAY = 86_400_000;
const HALF_PRECISION = 0;

function wordsOf({ values }: Chunk, count: number): Int32Array {
  return new Int32Array(values.buffer, values.byteOffset, count);
}

const AS_IT_IS: NumberReader = {
  read: ({ values }, into) => into.set(values.subarray(0, into.length) as NumberArray),
};

/** 64-bit integers × `factor` ÷ `divisor`. Long division keeps whole milliseconds exact in a count of nanoseconds. */
function longs(isSigned: boolean, factor = 1, divisor = 1): NumberReader {
  const read = (chunk: Chunk, into: Float64Array): void => {
    const words = wordsOf(chunk, 2 * into.length);
    for (let i = 0; i < into.length; i++) {
      const high = isSigned ? words[2 * i + 1] : words[2 * i + 1] >>> 0;
      const quotient = Math.floor(high / divisor);
      into[i] = (quotient * WORD + ((high - quotient * divisor) * WORD + (words[2 * i] >>> 0)) / divisor) * factor;
    }
  };
  return { bytes: 8, read };
}

function readDays(chunk: Chunk, into: Float64Array): void {
  const days = wordsOf(chunk, into.length);
  for (let i = 0; i < into.length; i++) into[i] = days[i] * DAY;
}

/** Each gives the number nearest to its decimal digits, as the same amount in a CSV file would. */
function decimals(bitWidth: number, scale: number): NumberReader {
  const width = bitWidth / 32;
  const power = Number(`1e${scale}`);
  const read = (chunk: Chunk, into: Float64Array): void => {
    const words = wordsOf(chunk, width * into.length);
    for (let i = 0, at = 0; i < into.length; i++, at += width) {
      let rough = words[at + width - 1];
      for (let k = width - 2; k >= 0; k--) rough = rough * WORD + (words[at + k] >>> 0);
      if (Number.isSafeInteger(rough) && scale >= 0 && scale <= 22) into[i] = rough / power;
      else {
        let digits = BigInt(words[at + width - 1]);
        for (let k = width - 2; k >= 0; k--) digits = (digits << 32n) + BigInt(words[at + k] >>> 0);
        into[i] = Number(`${digits}e${-scale}`);
      }
    }
  };
  return { bytes: 4 * width, read };
}

/** Dates and timestamps become milliseconds. Times of day and durations stay in their own unit, as in a record. */
export function numberReaderFor(type: VectorType): NumberReader | undefined {
  const { typeId, unit = 0, bitWidth } = type;
  if (typeId === Type.float) return type.precision === HALF_PRECISION ? undefined : AS_IT_IS;
  if (typeId === Type.decimal) return decimals(bitWidth ?? 128, type.scale ?? 0);
  if (typeId === Type.date) return { ...(unit === 0 ? { bytes: 4, read: readDays } : longs(true)), isDate: true };
  // The units are seconds, milliseconds, microseconds and nanoseconds.
  if (typeId === Type.timestamp)
    return { ...longs(true, unit ? 1 : 1000, unit ? 1000 ** (unit - 1) : 1), isDate: true };
  if (typeId !== Type.int && typeId !== Type.time && typeId !== Type.duration) return undefined;
  return (bitWidth ?? 64) < 64 ? AS_IT_IS : { ...longs(type.isSigned ?? type.signed ?? true), mayRound: true };
}
