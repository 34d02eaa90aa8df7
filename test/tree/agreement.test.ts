import { expect, it } from 'vitest';
import * as lanewise from '../../src/index.js';
import { CRITERIA, checkTreeAgreement } from './agreement.js';

it.each(CRITERIA)('grows identical trees on both backends with %s', (criterion) => {
  expect(checkTreeAgreement(lanewise, criterion)).toBeGreaterThan(5000);
});
