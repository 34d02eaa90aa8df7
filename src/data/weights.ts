import { describe, invalidData, invalidOption } from '../core/errors.js';
import { type Check, isMap, isRecord } from '../core/options.js';
import type { ClassWeight, Label } from '../core/types.js';
import type { Levels } from './levels.js';

/** Sample weight × class weight, summed over the most rows allowed, stays finite. */
const LARGEST_WEIGHT = 1e100;
const WEIGHT_RANGE = `a number from 0 to ${LARGEST_WEIGHT}`;

function isWeight(value: unknown): value is number {
  return typeof value === 'number' && value >= 0 && value <= LARGEST_WEIGHT;
}

function checkSomeWeight(weights: Float64Array, name: string): void {
  if (!weights.some((weight) => weight > 0)) throw invalidData(`${name} leaves every row with a weight of 0.`);
}

/** A checked copy of `sampleWeight`, or ones. */
export function readWeights(sampleWeight: ArrayLike<number> | undefined, rows: number): Float64Array {
  const weights = new Float64Array(rows).fill(1);
  if (!sampleWeight) return weights;
  if (sampleWeight.length !== rows) {
    throw invalidData(`X has ${rows} rows, but sampleWeight has ${sampleWeight.length} values.`);
  }
  for (let row = 0; row < rows; row++) {
    if (!isWeight(sampleWeight[row])) {
      throw invalidData(`sampleWeight is ${describe(sampleWeight[row])} in row ${row}; it must be ${WEIGHT_RANGE}.`);
    }
    weights[row] = sampleWeight[row];
  }
  checkSomeWeight(weights, 'sampleWeight');
  return weights;
}

/** The rows whose weight is above 0. */
export function weightedRows(weights: Float64Array): Int32Array {
  const rows = new Int32Array(weights.length);
  let count = 0;
  for (let row = 0; row < weights.length; row++) if (weights[row] > 0) rows[count++] = row;
  return rows.subarray(0, count);
}

export function classWeightCheck(): Check {
  return {
    expected: `null, 'balanced', or a Map or record that gives each label ${WEIGHT_RANGE}`,
    accepts(value: unknown): boolean {
      if (value === null || value === 'balanced') return true;
      if (isMap(value)) return Array.from(value.values()).every(isWeight);
      return isRecord(value) && Object.values(value).every(isWeight);
    },
  };
}

/** A record's keys are labels written as strings. */
function listedWeights(classWeight: Exclude<ClassWeight, string>, classes: Levels): number[] {
  const byLabel = isMap(classWeight);
  const given = new Map<Label, number>(byLabel ? classWeight : Object.entries(classWeight));
  const keys = new Set(classes.values.map((label) => (byLabel ? label : String(label))));
  const stranger = Array.from(given.keys()).find((key) => !keys.has(key));
  const unweighted = Array.from(keys).find((key) => !given.has(key));
  // A part of the data may lack a class, so a stranger alone is no mistake.
  if (stranger !== undefined && unweighted !== undefined) {
    throw invalidOption(
      `classWeight lists ${describe(stranger)}, which is not in y, but not ${describe(unweighted)}, which is.`,
    );
  }
  return Array.from(keys, (key) => given.get(key) ?? 1);
}

/** Multiplies `weights` by each row's class weight, in place. */
export function applyClassWeight(
  weights: Float64Array,
  codes: Int32Array,
  classes: Levels,
  classWeight: ClassWeight,
): void {
  if (classWeight === 'balanced') {
    const totals = new Float64Array(classes.size);
    for (let row = 0; row < codes.length; row++) totals[codes[row]] += weights[row];
    const each = totals.reduce((sum, total) => sum + total) / totals.filter((total) => total > 0).length;
    for (let row = 0; row < codes.length; row++)
      if (weights[row] > 0) weights[row] = (weights[row] / totals[codes[row]]) * each;
  } else {
    const factors = listedWeights(classWeight, classes);
    for (let row = 0; row < codes.length; row++) weights[row] *= factors[codes[row]];
  }
  checkSomeWeight(weights, 'classWeight');
}
