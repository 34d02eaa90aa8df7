import { describe, expect, it } from 'vitest';
import { linearBackend } from '../../src/backend/select.js';
import { Random } from '../../src/core/random.js';
import { binaryLogLoss, multinomialLogLoss } from '../../src/loss/log-loss.js';
import { squaredError } from '../../src/loss/squared-error.js';
import { BACKENDS, expectClose } from '../support/helpers.js';

const CASES = [
  { name: 'squared error', loss: squaredError, outputs: 1, target: (random) => random.normal() },
  { name: 'binary log loss', loss: binaryLogLoss, outputs: 1, target: (random) => random.below(2) },
  { name: 'multinomial log loss', loss: multinomialLogLoss, outputs: 3, target: (random) => random.below(3) },
];

describe.each(CASES)('$name', ({ loss, outputs, target }) => {
  function drawRows(count, scale) {
    const random = new Random(count);
    return {
      scores: new Float64Array(count * outputs).map(() => scale * random.normal()),
      targets: new Float64Array(count).map(() => target(random)),
      weights: new Float64Array(count).map(() => 0.5 + random.below(3)),
    };
  }

  function evaluate(backend, rows) {
    const [gradients, hessians] = [0, 1].map(() => new Float64Array(rows.scores.length));
    return { value: linearBackend(backend).evaluateLoss(rows, loss, { gradients, hessians }), gradients, hessians };
  }

  it.each(BACKENDS)('has derivatives that match finite differences on %s', (backend) => {
    const rows = drawRows(7, 2);
    const { gradients, hessians } = evaluate(backend, rows);
    for (const at of rows.scores.keys()) {
      const [above, below] = [1e-5, -1e-5].map((step) =>
        evaluate(backend, { ...rows, scores: rows.scores.with(at, rows.scores[at] + step) }),
      );
      const differences = [above.value - below.value, above.gradients[at] - below.gradients[at]];
      expectClose(
        [gradients[at], hessians[at]],
        differences.map((difference) => difference / 2e-5),
        1e-8,
      );
    }
  });

  it.each([1, 500])('has a kernel that agrees with its definition over several blocks, at scores near %d', (scale) => {
    const rows = drawRows(9001, scale);
    const [wasm, reference] = BACKENDS.map((backend) => evaluate(backend, rows));
    expectClose([wasm.value], [reference.value]);
    expectClose(wasm.gradients, reference.gradients);
    expectClose(wasm.hessians, reference.hessians);
    expect(wasm.hessians.every((hessian) => hessian >= 0)).toBe(true);
  });

  it('has no slope at its baseline', () => {
    const rows = drawRows(50, 0);
    const baseline = loss.baseline(rows.targets, rows.weights, outputs);
    const { gradients } = evaluate('ts', {
      ...rows,
      scores: rows.scores.map((_, at) => baseline[Math.floor(at / 50)]),
    });
    const slopes = baseline.map((_, k) => gradients.subarray(50 * k, 50 * (k + 1)).reduce((a, b) => a + b));
    expectClose(slopes, new Float64Array(outputs));
  });
});
