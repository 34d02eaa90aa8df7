import { it } from 'vitest';
import {
  HistGradientBoostingClassifier,
  HistGradientBoostingRegressor,
  LogisticRegression,
  makePipeline,
  RandomForestClassifier,
  RandomForestRegressor,
  SimpleImputer,
  StandardScaler,
} from '../../src/index.js';
import { describeWithData, readRecords, splitTarget } from '../support/shared-data.js';
import { expectAgreement, inputsOf, runOnnx } from './onnx-runtime.js';

function expectReproduced({ X, y }, models) {
  const rows = X.slice(-2000);
  const texts = Object.keys(X[0]).filter((name) => typeof X[0][name] === 'string');
  const jobs = models.map(([model]) => {
    model.fit(X.slice(0, 4000), y.slice(0, 4000));
    return { model, inputs: inputsOf(model, rows, texts) };
  });
  for (const [i, result] of runOnnx(jobs).entries()) expectAgreement(result, models[i][0], rows, models[i][1]);
}

describeWithData('ONNX Runtime agrees on held-out rows', () => {
  it('of adult', () => {
    expectReproduced(
      splitTarget(
        readRecords('adult.csv').map(({ test, ...rest }) => rest),
        'income',
      ),
      [
        [new HistGradientBoostingClassifier(), 1e-15],
        [new RandomForestClassifier({ nEstimators: 20 }), 0],
        [makePipeline(new SimpleImputer(), new StandardScaler(), new LogisticRegression()), 1e-13],
      ],
    );
  }, 60_000);

  it('of taxis', () => {
    expectReproduced(
      splitTarget(
        readRecords('taxis.csv').map(({ pickup, dropoff, total, ...rest }) => rest),
        'fare',
      ),
      [
        [new HistGradientBoostingRegressor(), 0],
        [new RandomForestRegressor({ nEstimators: 20 }), 0],
      ],
    );
  }, 60_000);
});
