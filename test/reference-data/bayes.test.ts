import { expect, it } from 'vitest';
import {
  BernoulliNB,
  CountVectorizer,
  confusionMatrix,
  entropy,
  GaussianNB,
  informationGain,
  MultinomialNB,
} from '../../src/index.js';
import { BACKENDS, expectClose } from '../support/helpers.js';
import { describeWithData, pick, readRecords } from '../support/shared-data.js';

const column = (records, name) => records.map((record) => record[name]);

describeWithData('published naive Bayes results', () => {
  it.each(BACKENDS)('Smarket, as in the lab of An Introduction to Statistical Learning, on %s', (backend) => {
    const days = readRecords('smarket.csv');
    const [train, test] = [true, false].map((isEarly) => days.filter(({ Year }) => Year < 2005 === isEarly));
    const model = new GaussianNB({ backend }).fit(pick(train, ['Lag1', 'Lag2']), column(train, 'Direction'));
    expect(confusionMatrix(column(test, 'Direction'), model.predict(test)).counts).toEqual([
      [29, 82],
      [20, 121],
    ]);
    expectClose(model.classPrior, [0.49198397, 0.50801603], 5e-9);
    expectClose(model.theta, [0.04279022, 0.03389409, -0.03954635, -0.03132544], 5e-9);
    expectClose(model.var, [1.50355429, 1.53246749, 1.51401364, 1.48732877], 5e-9);
    expectClose(model.predictProba(test).row(0), [0.4873288, 0.5126712], 5e-8);
  });

  it.each(BACKENDS)('SMS spam on %s', (backend) => {
    const messages = readRecords('sms-spam.csv', { text: false });
    const [train, test] = [messages.slice(0, 4000), messages.slice(4000)];
    const vectorizer = new CountVectorizer();
    const [X, Q] = [vectorizer.fitTransform(column(train, 'text')), vectorizer.transform(column(test, 'text'))];
    const misses = (Type) =>
      new Type({ backend })
        .fit(X, column(train, 'label'))
        .predict(Q)
        .filter((label, i) => label !== test[i].label).length;
    expect([X.cols, Q.rows, misses(MultinomialNB), misses(BernoulliNB)]).toEqual([7331, 1574, 23, 37]);
  });

  it("Quinlan's weather gains", () => {
    const days = readRecords('weather.csv');
    const gains = ['outlook', 'humidity', 'windy', 'temperature'].map((name) =>
      informationGain(column(days, 'play'), column(days, name)),
    );
    expectClose([entropy(column(days, 'play')), ...gains], [0.940286, 0.24675, 0.151836, 0.048127, 0.029223], 5e-7);
  });
});
