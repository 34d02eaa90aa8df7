import { type Check, estimatorRules, numberWhere, type Rules, wholeNumber } from '../core/options.js';
import { checkTableSize } from '../data/limits.js';
import { Matrix } from '../data/matrix.js';

/** Options of every generator. */
export interface DatasetOptions {
  /** Default 100. */
  nSamples?: number;
  /** Each generator says what it means. */
  noise?: number;
  /** Default 0. */
  randomState?: number;
}

/** Generated samples and their targets. */
export interface Dataset<Targets> {
  X: Matrix;
  y: Targets;
}

export function datasetRules(noise: number, check: Check): Rules<DatasetOptions> {
  return { nSamples: [100, wholeNumber(1)], noise: [noise, check], randomState: estimatorRules().randomState };
}

export function chance(): Check {
  return numberWhere('a chance from 0 to 1', (value) => value >= 0 && value <= 1);
}

export function deviation(): Check {
  return numberWhere('a standard deviation from 0 to 1e100', (value) => value >= 0 && value <= 1e100);
}

export function zeros(rows: number, cols: number): Matrix {
  checkTableSize('The data set', rows, cols, 8);
  return new Matrix({ data: new Float64Array(rows * cols), rows, cols });
}
