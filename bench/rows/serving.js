// Probabilities from 100 boosted trees of 31 leaves. Each library serves the model that it fitted on the same rows.

import { head, rowsOf, toRecords } from '../tables.js';
import { errorRate } from './trees.js';

/** As in native/serving.py. */
const TRAINING_ROWS = 20_000;

const fromMatrix = ({ X, y, Q }, size) => ({ X: head(X, TRAINING_ROWS), y: head(y, TRAINING_ROWS), Q: head(Q, size) });

function fromRecords(data, size) {
  const { X, y, Q } = fromMatrix(data, size);
  return { X: toRecords(X), y, Q: toRecords(Q) };
}

/** The test rows, repeated as often as it takes. */
const fromTable = ({ X, y, Q }, size) => ({
  X,
  y,
  Q: Array.from({ length: size }, (_, i) => ({ ...Q[i % Q.length] })),
});

function inOneCall(model, Q) {
  return () => {
    const { data } = model.predictProba(Q);
    return () => data.filter((_, at) => at % 2 === 1);
  };
}

function oneByOne(model, Q) {
  const queries = Array.isArray(Q) ? Q : rowsOf(Q);
  return () => queries.map((query) => model.predictOne(query));
}

function serving(name, dataset, form, use, must) {
  const perCall = use === oneByOne;
  const size = perCall ? 2000 : 64_000;
  return {
    name,
    dataset,
    size,
    perCall,
    onnxInNode: perCall,
    shrink: (data) => data,
    lanewise({ HistGradientBoostingClassifier }, data, backend) {
      const { X, y, Q } = form(data, size);
      return use(new HistGradientBoostingClassifier({ earlyStopping: false, backend }).fit(X, y.data), Q);
    },
    rivals: [],
    musts: { fastest: must },
    compare(ours, theirs, data) {
      const labels = (values) => Array.from(values.slice(0, data.truth.rows), (value) => Number(value > 0.5));
      return errorRate(labels(ours), labels(theirs), data);
    },
  };
}

export default [
  serving('serve-matrix', 'table-a', fromMatrix, inOneCall, 4),
  serving('serve-records', 'table-a', fromRecords, inOneCall, 2.5),
  serving('serve-adult', 'real-adult', fromTable, inOneCall, 2.5),
  serving('serve-one', 'table-a', fromMatrix, oneByOne, 5),
  serving('serve-one-adult', 'real-adult', fromTable, oneByOne, 5),
];
