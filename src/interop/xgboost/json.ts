// XGBoost's JSON, and the values in a document of either encoding.

import { invalidModel, LanewiseError, messageOf } from '../../core/errors.js';
import type { Fields } from '../../core/saved/fields.js';
import { checkLimit } from '../limits.js';

/** Strings are matched so that their insides are not. One that never closes is passed only once. */
const TOKENS = /"[^"\\]*(?:\\.[^"\\]*)*"?|[[{]|NaN|Infinity/g;

/** JSON with bare `Infinity` and `NaN`. The latter becomes `null`. */
export function parseJson(text: string): unknown {
  let fields = 0;
  const standard = (token: string): string => (token === 'NaN' ? 'null' : token === 'Infinity' ? '1e999' : token);
  try {
    for (const _ of text.matchAll(TOKENS)) checkLimit('fields', ++fields);
    return JSON.parse(text.replace(TOKENS, standard));
  } catch (error) {
    throw error instanceof LanewiseError ? error : invalidModel(`its JSON is damaged. ${messageOf(error)}`);
  }
}

/**
 * Reading the shortest decimal of a float32 as a double, and rounding that, gives the float32 back. This is the one
 * exception: as a double it lies half way between two floats, and the tie goes to the wrong one.
 */
const ROUNDS_TWICE = 7.038531e-26;

export function toFloat32(value: number): number {
  return Math.fround(Math.abs(value) === ROUNDS_TWICE ? value * (1 - Number.EPSILON) : value);
}

export function numbersOf(fields: Fields, name: string): ArrayLike<number> & Iterable<number> {
  const given = fields.values[name];
  if (ArrayBuffer.isView(given)) return given as Float64Array;
  return fields.list(name).map((item) => {
    if (typeof item === 'number' || item === null) return item ?? Number.NaN;
    throw fields.refusal(name, 'a list of numbers');
  });
}

export function floatsOf(fields: Fields, name: string): Float64Array {
  return new Float64Array(numbersOf(fields, name)).map(toFloat32);
}

export function textOf(fields: Fields, name: string): string {
  fields.check(name, typeof fields.values[name] === 'string', 'a string');
  return fields.values[name] as string;
}

/** XGBoost writes its parameters as strings. */
export function countOf(fields: Fields, name: string): number {
  const text = textOf(fields, name);
  fields.check(name, /^\d{1,10}$/.test(text), 'a whole number');
  return Number(text);
}
