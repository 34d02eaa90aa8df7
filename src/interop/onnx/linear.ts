// A linear model's scores. A category looks its coefficients up, which spares the runtime a one-hot table.

import type { Hyperplanes } from '../../backend/linear.js';
import type { OneHotLayout } from '../../data/one-hot.js';
import type { Cells } from './columns.js';
import type { Graph } from './graph.js';

export const MISSING_CELL = 'A cell is missing that this model needs';

export function linearScores(
  graph: Graph,
  { numbers, places, codes }: Cells,
  { coef, intercept }: Hyperplanes,
  { firstCodes, starts, width }: OneHotLayout,
): string {
  const outputs = intercept.length;
  graph.expect(8 * coef.length);
  const table = (rows: number, entry: (row: number, output: number) => number): string => {
    const values = new Float64Array(rows * outputs).map((_, at) => entry(Math.floor(at / outputs), at % outputs));
    return graph.constant('double', values, [rows, outputs]);
  };
  const terms: string[] = [];
  const numeric = Array.from(places.keys()).filter((column) => !codes.has(column));
  if (numbers && numeric.length > 0) {
    const own = numeric.map((column) => places.get(column) as number);
    const matrix = own.length === places.size ? numbers : graph.pick(numbers, own);
    // Not MatMul, into which ONNX Runtime folds a scaler's lone factor as a float32.
    terms.push(graph.apply('Gemm', [matrix, table(numeric.length, (i, k) => coef[k * width + starts[numeric[i]]])]));
  }
  for (const [column, { value, unseen }] of codes) {
    const coefficients = table(unseen + 2, (code, k) => {
      if (code > unseen) return Number.NaN;
      return code < firstCodes[column] || code === unseen ? 0 : coef[k * width + starts[column] + code];
    });
    terms.push(graph.apply('Flatten', [graph.apply('Gather', [coefficients, value])]));
  }
  const sum = terms.reduce((total, term) => graph.apply('Add', [total, term]));
  const scores = graph.calculate('Add', sum, intercept);
  return graph.unless(graph.apply('IsNaN', [scores]), MISSING_CELL, scores);
}
