// A linear model's scores. A category looks its terms up, which spares the runtime a one-hot table.

import type { Hyperplanes } from '../../backend/linear.js';
import type { OneHotLayout } from '../../data/one-hot.js';
import { type Additive, FIRST_CODE_SLOT, MISSING_SLOT, UNSEEN_SLOT, WEIGHT_SLOT } from '../../imported/additive.js';
import type { Cells } from './columns.js';
import type { Graph } from './graph.js';
import { MISSING_CELL } from './refusals.js';

/** What each column adds to each output. */
interface Terms {
  readonly intercepts: Float64Array;
  /** Gives the product of the numeric columns, in `matrix`, with their weights. */
  ofNumbers(matrix: string, columns: readonly number[]): string;
  ofCode(column: number, code: number, unseen: number, output: number): number;
}

function table(graph: Graph, rows: number, cols: number, entry: (row: number, col: number) => number): string {
  graph.expect(8 * rows * cols);
  const values = new Float64Array(rows * cols).map((_, at) => entry(Math.floor(at / cols), at % cols));
  return graph.constant('double', values, [rows, cols]);
}

/** Not MatMul, into which ONNX Runtime can fold a lone factor as a float32. */
function product(graph: Graph, matrix: string, weights: string): string {
  return graph.apply('Gemm', [matrix, weights]);
}

function sumOfTerms(graph: Graph, { numbers, places, codes }: Cells, { intercepts, ofNumbers, ofCode }: Terms): string {
  const terms: string[] = [];
  const numeric = Array.from(places.keys()).filter((column) => !codes.has(column));
  if (numbers && numeric.length > 0) {
    const own = numeric.map((column) => places.get(column) as number);
    terms.push(ofNumbers(own.length === places.size ? numbers : graph.pick(numbers, own), numeric));
  }
  for (const [column, { value, unseen }] of codes) {
    const byCode = table(graph, unseen + 2, intercepts.length, (code, k) => ofCode(column, code, unseen, k));
    terms.push(graph.apply('Flatten', [graph.apply('Gather', [byCode, value])]));
  }
  const sum = terms.reduce((total, term) => graph.apply('Add', [total, term]));
  return graph.calculate('Add', sum, intercepts);
}

export function linearScores(
  graph: Graph,
  cells: Cells,
  { coef, intercept }: Hyperplanes,
  { firstCodes, starts, width }: OneHotLayout,
): string {
  graph.expect(8 * coef.length);
  const scores = sumOfTerms(graph, cells, {
    intercepts: intercept,
    ofNumbers: (matrix, columns) =>
      product(
        graph,
        matrix,
        table(graph, columns.length, intercept.length, (i, k) => coef[k * width + starts[columns[i]]]),
      ),
    ofCode(column, code, unseen, k) {
      if (code > unseen) return Number.NaN;
      return code < firstCodes[column] || code === unseen ? 0 : coef[k * width + starts[column] + code];
    },
  });
  return graph.unless(graph.apply('IsNaN', [scores]), MISSING_CELL, scores);
}

/** For an imported model. */
export function additiveScores(graph: Graph, cells: Cells, { starts, terms, offsets, intercepts }: Additive): string {
  const term = (column: number, slot: number, k: number): number =>
    terms[(starts[column] + slot) * intercepts.length + k];
  return sumOfTerms(graph, cells, {
    intercepts,
    ofNumbers(matrix, columns) {
      const times = (factors: string, slot: number): string =>
        product(
          graph,
          factors,
          table(graph, columns.length, intercepts.length, (i, k) => term(columns[i], slot, k)),
        );
      const isMissing = graph.apply('IsNaN', [matrix]);
      const shifted = graph.calculate(
        'Sub',
        matrix,
        columns.map((column) => offsets[column]),
      );
      const present = graph.apply('Where', [isMissing, graph.constant('double', [0]), shifted]);
      return graph.apply('Add', [times(present, WEIGHT_SLOT), times(graph.cast(isMissing, 'double'), MISSING_SLOT)]);
    },
    ofCode(column, code, unseen, k) {
      if (code < unseen) return term(column, FIRST_CODE_SLOT + code, k);
      return term(column, code === unseen ? UNSEEN_SLOT : MISSING_SLOT, k);
    },
  });
}
