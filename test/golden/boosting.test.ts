import { describe, expect, it } from 'vitest';
import * as lanewise from '../../src/index.js';
import { BACKENDS, expectClose } from '../support/helpers.js';
import golden from './boosting.json';

const { tables, Q, targets, weights } = golden;

describe.each(BACKENDS)('on %s', (backend) => {
  it.each(golden.ada)('SAMME of $y classes, depth $depth, $options', ({ y, depth, options, weighted, ...expected }) => {
    const estimator = new lanewise.DecisionTreeClassifier({ maxDepth: depth });
    const model = new lanewise.AdaBoostClassifier({ ...options, estimator, backend });
    model.fit(tables.plain, targets[y], { sampleWeight: weighted ? weights : undefined });
    for (const name of ['estimatorWeights', 'estimatorErrors', 'featureImportances'])
      expectClose(model[name], expected[name]);
    for (const name of ['predictProba', 'decisionFunction']) expectClose(model[name](Q), expected[name].flat());
    expect(Array.from(model.stagedPredict(Q))).toEqual(expected.staged);
    expect(model.predict(Q)).toEqual(expected.staged.at(-1));
  });

  it.each(golden.histogram)('$kind of $y on $X, $options', ({ kind, X, y, options, weighted, nIter, scores }) => {
    const model = new lanewise[kind]({ ...options, backend });
    model.fit(tables[X], targets[y], { sampleWeight: weighted ? weights : undefined });
    expect(model.nIter).toBe(nIter);
    // scikit-learn keeps gradients in float32.
    expectClose(model[y === 'value' ? 'predict' : 'decisionFunction'](tables[X].slice(0, 120)), scores.flat(), 1e-6);
  });
});
