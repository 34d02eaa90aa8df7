import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { Random } from '../../src/core/random.js';
import {
  BernoulliNB,
  CategoricalNB,
  CountVectorizer,
  GaussianNB,
  load,
  MultinomialNB,
  makePipeline,
  verifyBackends,
} from '../../src/index.js';
import { makeSample } from '../conformance/sample.js';
import { BACKENDS, expectClose, expectError } from '../support/helpers.js';
import { toSparse } from '../support/sparse.js';

const TYPES = [GaussianNB, MultinomialNB, BernoulliNB, CategoricalNB];

function expectDistributions(matrix) {
  for (const row of matrix.toArray()) expect(row.reduce((sum, value) => sum + value)).toBeCloseTo(1, 12);
}

describe.each(BACKENDS)('on %s', (backend) => {
  const rows = [
    [7, 0],
    [7, 2],
    [7, 20],
    [7, 22],
  ];
  const labels = ['a', 'a', 'b', 'b'];

  it.each([1, 1e-8, 1e-60, 1e70])('takes a constant column, at a scale of %d', (scale) => {
    const model = new GaussianNB({ backend }).fit(
      rows.map((row) => row.map((value) => value * scale)),
      labels,
    );
    expect(model.predictOne([7 * scale, 21 * scale])).toBe('b');
    // The means are 1 and 21 and the variances 1 + 101e-9, so the log odds are 20² / 2 over that.
    expectClose(model.predictLogProba([[7 * scale, 21 * scale]]), [-200 / (1 + 101e-9), 0]);
    expectDistributions(model.predictProba([[1e75, -1e75]]));
  });

  it('gives the priors when every column is constant, and refuses a spread that would underflow', () => {
    const model = new GaussianNB({ backend }).fit([[0.1], [0.1], [0.1]], ['a', 'b', 'b']);
    expectClose(model.predictProba([[0.1], [3]]), [1 / 3, 2 / 3, 1 / 3, 2 / 3]);
    expectError(
      () =>
        model.fit(
          rows.map(([, x]) => [x * 1e-200]),
          labels,
        ),
      'LIMIT_EXCEEDED',
      /Scale the columns/,
    );
  });

  it('loses nothing to an offset, dense or sparse', () => {
    const dated = rows.map(([, x], i) => [1.8e9 + x, i % 2]);
    for (const form of [(X) => X, toSparse]) {
      const model = new GaussianNB({ backend, varSmoothing: 0 }).fit(form(dated), labels);
      expectClose(model.var, [1, 0.25, 1, 0.25]);
      // ((x − 21)² − (x − 1)²) / 2 = 5 at x = 10.75
      expectClose([model.predictProba(form([[1.8e9 + 10.75, 0]])).get(0, 0)], [1 / (1 + Math.exp(-5))]);
    }
  });

  it('skips missing cells and unseen categories', () => {
    const X = [
      ['red', 1],
      ['red', null],
      ['blue', 2],
      [null, 2],
    ];
    const model = new CategoricalNB({ backend }).fit(X, labels);
    // P(red | a) = 3/4 and P(red | b) = 1/3; P(2 | a) = 1/3 and P(2 | b) = 3/4.
    expectClose(
      model.predictProba([
        ['red', 9],
        ['mauve', 2],
        [null, null],
      ]),
      [9 / 13, 4 / 13, 4 / 13, 9 / 13, 0.5, 0.5],
    );
    expect(model.categories).toEqual([
      ['blue', 'red'],
      [1, 2],
    ]);
    expectClose(load(model.fit([[null], [null]], ['a', 'b']).save()).predictProba([[3]]), [0.5, 0.5]);
  });

  it.each([MultinomialNB, BernoulliNB])('$name takes an empty document, and one of 50,000 tokens', (Type) => {
    for (const alpha of [1, 0]) {
      const model = makePipeline(new CountVectorizer(), new Type({ backend, alpha }));
      model.fit(['win cash now', 'cash prize', 'see you soon', 'see me'], labels);
      expectDistributions(model.predictProba(['', 'unheard of', 'cash see '.repeat(25_000)]));
      expect(model.predictOne('cash '.repeat(50_000))).toBe('a');
    }
  });

  it.each(TYPES)('$name learns new categories in later pieces as one fit does', (Type) => {
    const { records, y } = makeSample('classify', 60);
    const order = Array.from(y.keys()).sort((a, b) => records[b].colour.localeCompare(records[a].colour));
    const [X, classes] = [order.map((i) => records[i]), order.map((i) => y[i])];
    let model = new Type({ backend });
    for (let first = 0; first < 60; first += 7) {
      model.partialFit(X.slice(first, first + 7), classes.slice(first, first + 7), { classes: ['high', 'low', 'mid'] });
      model = load(model.save(), { backend });
    }
    const whole = new Type({ backend }).fit(X, classes);
    expect(model.toJSON().state.schema).toEqual(whole.toJSON().state.schema);
    expectClose(model.predictLogProba(records), whole.predictLogProba(records).data);
  });

  it.each(TYPES)('$name is whole after a piece that throws, and gives no chance to a class not yet met', (Type) => {
    const model = new Type({ backend }).partialFit(
      [
        ['x', 1],
        ['y', 2],
      ],
      ['a', 'b'],
      { classes: ['a', 'b', 'c'] },
    );
    const before = model.save();
    expectError(() => model.partialFit([['z', 1]], ['d']), 'INVALID_DATA', /"d" in row 0/, /classes/);
    expectError(() => model.partialFit([[4, 1]], ['a']), 'INVALID_DATA', /Row 0, column 0/, /strings/);
    expect(model.save()).toEqual(before);
    expect(model.predictProba([['x', 1]]).get(0, 2)).toBe(0);
  });

  it('gives no chance to a class without weight, whatever its prior', () => {
    for (const model of [
      new GaussianNB({ backend, priors: [0.1, 0.9] }),
      new MultinomialNB({ backend, fitPrior: false }),
    ]) {
      expect(
        model
          .fit(rows, labels, { sampleWeight: [1, 1, 0, 0] })
          .predictProba([[0, 0]])
          .toArray(),
      ).toEqual([[1, 0]]);
    }
  });

  it('names a value that cannot be counted, and priors of the wrong length', () => {
    const X = [
      [1, 0],
      [0, -2],
    ];
    for (const form of [X, toSparse(X)]) {
      expectError(() => new MultinomialNB({ backend }).fit(form, [0, 1]), 'INVALID_DATA', /Row 1, column 1 is -2/);
      expectError(
        () => new BernoulliNB({ backend, binarize: null }).fit(form, [0, 1]),
        'INVALID_DATA',
        /Row 1, column 1/,
      );
    }
    expectError(() => new GaussianNB({ backend, priors: [1] }).fit(X, [0, 1]), 'INVALID_OPTION', /2 classes/);
    expectError(() => new GaussianNB({ priors: [0.5, 0.6] }), 'INVALID_OPTION', /add up to 1/);
  });
});

it('has backends that agree on any shape', () => {
  const shapes = fc.record({
    rows: fc.constantFrom(1, 2, 33, 1100),
    cols: fc.integer({ min: 1, max: 19 }),
    classes: fc.integer({ min: 1, max: 5 }),
    form: fc.constantFrom('float64', 'float32', 'sparse'),
    Type: fc.constantFrom(...TYPES),
    seed: fc.nat(),
  });
  const property = fc.property(shapes, ({ rows, cols, classes, form, Type, seed }) => {
    const random = new Random(seed);
    const lists = Array.from({ length: rows }, () =>
      Array.from({ length: cols }, () => random.below(2) * random.below(9)),
    );
    const X =
      form === 'sparse' ? toSparse(lists) : form === 'float32' ? lists.map((row) => Float32Array.from(row)) : lists;
    expect(
      verifyBackends(
        new Type(),
        X,
        lists.map(() => random.below(classes)),
      ).ok,
    ).toBe(true);
  });
  fc.assert(property, { seed: 1, numRuns: 150 });
});

it('CategoricalNB learns new categories, zero among them, from a sparse piece', () => {
  const model = new CategoricalNB().partialFit(toSparse([[1], [2]]), ['a', 'b']);
  model.partialFit(toSparse([[0], [3]]), ['a', 'b']);
  expect(model.categories).toEqual([[0, 1, 2, 3]]);
  expect(model.categoryCount[0].toArray()).toEqual([
    [1, 1, 0, 0],
    [0, 0, 1, 1],
  ]);
});
