import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { DecisionTreeClassifier, load, RandomForestClassifier } from '../../src/index.js';
import { BACKENDS, expectClose, ROOT } from '../support/helpers.js';
import { describeWithData, pick, readRecords, readSpam, splitTarget } from '../support/shared-data.js';

describeWithData("Quinlan's weather", () => {
  const id3 = (backend, options) =>
    new DecisionTreeClassifier({ backend, criterion: 'entropy', categoricalSplit: 'multiway', ...options });

  it.each(BACKENDS)('has the published entropy and gains on %s', (backend) => {
    const { X, y } = splitTarget(readRecords('weather.csv'), 'play');
    const gains = { outlook: 0.24675, humidity: 0.151836, windy: 0.048127, temperature: 0.029223 };
    for (const [name, gain] of Object.entries(gains)) {
      const [after, before] = id3(backend, { maxDepth: 1 }).costComplexityPruningPath(pick(X, [name]), y).impurities;
      expectClose([before, before - after], [0.940286, gain], 1e-6);
    }
  });

  it.each(BACKENDS)('gives the published tree on %s, by gain and by gain ratio', (backend) => {
    const { X, y } = splitTarget(readRecords('weather.csv'), 'play');
    for (const criterion of ['entropy', 'gain_ratio']) {
      expect(id3(backend, { criterion }).fit(X, y).toText().split('\n')).toEqual([
        'outlook = overcast: yes (4)',
        'outlook = rainy',
        '    windy = false: yes (3)',
        '    windy = true: no (2)',
        'outlook = sunny',
        '    humidity = high: no (3)',
        '    humidity = normal: yes (2)',
      ]);
    }
  });
});

describeWithData('mushroom', () => {
  it.each(['binary', 'multiway'])('is learned without error with %s splits', (categoricalSplit) => {
    const { X, y } = splitTarget(readRecords('mushroom.csv'), 'class');
    const tree = new DecisionTreeClassifier({ categoricalSplit, criterion: 'entropy' });
    expect(tree.fit(X, y).score(X, y)).toBe(1);
    expect(tree.depth).toBeLessThan(8);
  });

  it("has Duch's first rule as its best stump, with 120 errors", () => {
    const { X, y } = splitTarget(readRecords('mushroom.csv'), 'class');
    const stump = new DecisionTreeClassifier({ maxDepth: 1 }).fit(X, y);
    expect(stump.toText()).toContain('odor in {a, l, n}: e');
    expect(stump.score(X, y)).toBe((8124 - 120) / 8124);
  });
});

describeWithData('Titanic', () => {
  it('fits from raw records, and a forest beats the rule that women survive', () => {
    const { X, y } = splitTarget(readRecords('titanic.csv', { Ticket: false }), 'Survived');
    expect(new DecisionTreeClassifier().fit(X, y).score(X, y)).toBe(1);
    const useful = pick(X, ['Pclass', 'Sex', 'Age', 'SibSp', 'Parch', 'Fare', 'Embarked']);
    const byRule = X.filter(({ Sex }, i) => Number(Sex === 'female') === y[i]).length / X.length;
    expect(new RandomForestClassifier({ oobScore: true }).fit(useful, y).oobScore).toBeGreaterThan(byRule + 0.015);
  });
});

describeWithData('spam, with the split of The Elements of Statistical Learning', () => {
  function percentWrong(model) {
    const { train, test } = readSpam();
    return 100 - 100 * model.fit(train.X, train.y).score(test.X, test.y);
  }

  it.each([
    ['the tree of 17 leaves', new DecisionTreeClassifier({ criterion: 'entropy', maxLeafNodes: 17 }), 9.38],
    ['the forest', new RandomForestClassifier({ nEstimators: 500, maxFeatures: 7 }), 4.82],
  ])("is within 0.6 points of scikit-learn's error with %s", (_, model, expected) => {
    expect(Math.abs(percentWrong(model) - expected)).toBeLessThanOrEqual(0.6);
  });
});

describe('the Palmer penguins', () => {
  it('fit from raw records, with their nulls', () => {
    const penguins = JSON.parse(readFileSync(`${ROOT}/node_modules/vega-datasets/data/penguins.json`, 'utf8'));
    const { X, y } = splitTarget(penguins, 'Species');
    const forest = load(new RandomForestClassifier({ oobScore: true }).fit(X, y).save());
    expect(forest.oobScore).toBeGreaterThan(0.97);
    expect(forest.predictOne({ Island: 'Biscoe', 'Flipper Length (mm)': 217, 'Body Mass (g)': null })).toBe('Gentoo');
  });
});
