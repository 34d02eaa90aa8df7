// The operations of naive Bayes by their formulas.

import { denseRow } from '../../data/sparse-matrix.js';
import type { BayesBackend } from '../bayes.js';
import { forEachCell } from './cells.js';

export const referenceBayes: BayesBackend = {
  classSums({ design, codes, classCount, weights }) {
    const sums = new Float64Array(classCount * design.cols);
    for (let row = 0; row < design.rows; row++) {
      forEachCell(design, row, undefined, (j, x) => {
        sums[codes[row] * design.cols + j] += weights[row] * x;
      });
    }
    return sums;
  },

  classMoments({ design, codes, weights }, origins) {
    const [sums, squares] = [0, 1].map(() => new Float64Array(origins.length));
    for (let row = 0; row < design.rows; row++) {
      for (const [j, x] of denseRow(design, row).entries()) {
        const at = codes[row] * design.cols + j;
        sums[at] += weights[row] * (x - origins[at]);
        squares[at] += weights[row] * (x - origins[at]) ** 2;
      }
    }
    return { sums, squares };
  },

  gaussianScores(design, { means, factors, constants }) {
    const scores = new Float64Array(design.rows * constants.length);
    for (let row = 0; row < design.rows; row++) {
      const cells = denseRow(design, row);
      for (const [c, constant] of constants.entries()) {
        let sum = 0;
        for (let j = 0, at = c * design.cols; j < design.cols; j++, at++)
          sum += factors[at] * (cells[j] - means[at]) ** 2;
        scores[row * constants.length + c] = constant - sum;
      }
    }
    return scores;
  },
};
