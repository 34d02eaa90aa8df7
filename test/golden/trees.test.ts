import { describe, expect, it } from 'vitest';
import { DecisionTreeClassifier, DecisionTreeRegressor } from '../../src/index.js';
import { BACKENDS, expectClose } from '../support/helpers.js';
import { nodesOf } from '../support/trees.js';
import golden from './trees.json';

const cases = golden.cases.map((entry) => ({ ...entry, name: `${JSON.stringify(entry.options)} on ${entry.table}` }));

it('has a case for every criterion, with and without missing cells and weights', () => {
  const kinds = new Set(cases.map(({ options, table, weighted }) => `${options.criterion} ${table} ${weighted}`));
  expect(kinds.size).toBe(12);
});

describe.each(BACKENDS)("scikit-learn's tree on %s", (backend) => {
  it.each(cases)('$name', ({ options, table, target, weighted, ...expected }) => {
    const y = golden.targets[target];
    const [X, Q] = [golden.tables[table].slice(0, y.length), golden.tables[table].slice(y.length)];
    const fitOptions = { sampleWeight: weighted ? golden.weights : undefined };
    const Tree = target === 'real' ? DecisionTreeRegressor : DecisionTreeClassifier;
    const model = new Tree({ ...options, backend }).fit(X, y, fitOptions);

    const { feature, threshold, samples } = nodesOf(model);
    expect({ feature, threshold, samples }).toEqual(expected.nodes);
    expect(model.depth).toBe(expected.depth);
    expectClose(model.predictProba?.(Q) ?? model.predict(Q), expected.outputs);
    expectClose(model.featureImportances, expected.importances);
    const path = model.costComplexityPruningPath(X, y, fitOptions);
    expectClose(path.ccpAlphas, expected.ccpAlphas);
    expectClose(path.impurities, expected.impurities);
  });
});
