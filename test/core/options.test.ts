import { expect, it } from 'vitest';
import { Matrix, NearestNeighbors, Ridge, StandardScaler } from '../../src/index.js';
import { expectError } from '../support/helpers.js';

const X = [[1], [2]];

it('refuses an unknown option in an instance of a class', () => {
  class Extra {
    ids = [7];
  }
  expectError(() => new NearestNeighbors().fit(X).add([[3]], new Extra()), 'INVALID_OPTION', /no option "ids"/);
  expect(new StandardScaler().fit(X, Matrix.from(X)).mean[0]).toBe(1.5);
});

it('refuses a Map or a Set in place of options', () => {
  expectError(() => new Ridge(new Map([['alpha', 5]])), 'INVALID_OPTION', /must be an object/);
  expectError(() => new NearestNeighbors().fit(X).search([1], 1, new Set([1])), 'INVALID_OPTION', /must be an object/);
});
