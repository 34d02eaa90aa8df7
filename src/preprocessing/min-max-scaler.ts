import { flag } from '../core/options.js';
import type { Fields } from '../core/saved/fields.js';
import type { Schema } from '../data/schema.js';
import type { Table } from '../data/table.js';
import { columnExtremes, type Extremes } from './column-summary.js';
import { Scaler, type Scaling, unitOf } from './scaler.js';
import { LARGEST_CELL, type TableTransformerOptions } from './table-transformer.js';

/** Options of `MinMaxScaler`. */
export interface MinMaxScalerOptions extends TableTransformerOptions {
  /** What each column's least and greatest training values become. Default `[0, 1]`. */
  featureRange?: readonly [number, number];
  /** Whether to hold later values within `featureRange`. Default `false`. */
  clip?: boolean;
}

function isRange(value: unknown): boolean {
  if (!Array.isArray(value) || value.length !== 2 || !value.every(Number.isFinite)) return false;
  return value[0] < value[1] && Number.isFinite(value[1] - value[0]);
}

/** Maps each numeric column's range onto `featureRange`. */
export class MinMaxScaler extends Scaler<MinMaxScalerOptions> {
  readonly kind = 'MinMaxScaler';

  constructor(options?: MinMaxScalerOptions) {
    super('MinMaxScaler', options, {
      featureRange: [[0, 1], { expected: '[least, greatest], two ascending numbers', accepts: isRange }],
      clip: [false, flag()],
    });
  }

  /** Each column's least training value; 0 for a categorical one. */
  get dataMin(): Float64Array {
    return this.state.least.slice();
  }

  /** Each column's greatest training value; 0 for a categorical one. */
  get dataMax(): Float64Array {
    return this.state.most.slice();
  }

  /** @internal */
  get scaling(): Scaling {
    const { least, most } = this.state;
    const { featureRange, clip } = this.options;
    const unit = most.map((value, j) => unitOf(value - least[j], value));
    const [to, end] = featureRange;
    return { from: least, unit, span: end - to, to, bounds: clip ? featureRange : undefined };
  }

  /** @internal */
  learn(table: Table, schema: Schema): Extremes {
    return columnExtremes(table, schema);
  }

  /** @internal */
  protected loadLearnt(saved: Fields, { cols }: Schema): Extremes {
    const range = { length: cols, least: -LARGEST_CELL, most: LARGEST_CELL };
    return { least: saved.array('least', [Float64Array], range), most: saved.array('most', [Float64Array], range) };
  }
}
