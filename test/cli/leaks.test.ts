import { describe, expect, it } from 'vitest';
import { findLeaks } from '../../src/cli/leaks.js';
import { Random } from '../../src/core/random.js';
import { readCsv } from '../../src/csv/index.js';
import { columnOfCells } from '../../src/data/columns/column.js';
import { describeWithData, readText } from '../support/shared-data.js';

function leaksIn(records, y, classifies) {
  const features = Object.keys(records[0]).map((name) => {
    const column = columnOfCells(records.map((record) => record[name]));
    return { name, column, role: column.form === 'codes' ? 'category' : 'number' };
  });
  return findLeaks(features, y, classifies);
}
const named = (...args) => leaksIn(...args).map(({ column }) => column);

describe('among honest columns,', () => {
  const random = new Random(3);
  const rows = Array.from({ length: 600 }, () => ({ a: random.normal(), b: random.normal(), c: random.uniform() }));
  const value = rows.map(({ a, b }) => 3 * a + b + 0.1 * random.normal());
  const lived = value.map((own) => own + random.normal() > 1);
  const beside = (cell) => rows.map((row, i) => ({ ...row, extra: cell(i) }));

  it('none is blamed, even if together they leave no error', () => {
    expect([named(rows, value, false), named(rows, lived, true)]).toEqual([[], []]);
  });

  it('none is blamed for a file that is sorted by its target', () => {
    const ties = rows.map(({ c }) => ({ constant: 1, coarse: Math.round(c), word: c < 0.5 ? 'x' : 'y' }));
    expect(named(ties, lived.toSorted(), true)).toEqual([]);
  });

  it.each([
    ['the classes in other words', lived, (i) => (lived[i] ? 'yes' : 'no')],
    ['an amount that only one class has', lived, (i) => (lived[i] ? 1 + rows[i].c : 0)],
    ['a cell that few but one class fill in', lived, (i) => (lived[i] !== (i % 50 === 0) ? `boat ${i % 20}` : null)],
    ['the target on another scale', value, (i) => Math.exp(value[i])],
    ['a total', value, (i) => value[i] + 20 * rows[i].c],
  ])('it finds %s', (name, y, cell) => {
    const records = name === 'a total' ? beside(cell).map(({ c, extra }) => ({ fee: 20 * c, extra })) : beside(cell);
    expect(named(records, y, y === lived)).toEqual(['extra']);
  });
});

describeWithData('on public data', () => {
  it.each([
    ['taxis', 'fare', false, [], ['total']],
    ['taxis', 'fare', false, ['total'], []],
    ['smarket', 'Direction', true, [], ['Today']],
    ['mushroom', 'class', true, [], []],
    ['titanic', 'Survived', true, [], []],
    ['default', 'default', true, [], []],
    ['spam', 'spam', true, [], []],
    ['auto', 'mpg', false, [], []],
    ['advertising', 'Sales', false, [], []],
    ['abalone', 'rings', false, [], []],
    ['prostate', 'lpsa', false, [], []],
  ])('%s, for %s (%s) without %j, has the leaks %j', (name, target, classifies, drop, expected) => {
    const { X, y } = readCsv(readText(`${name}.csv`), { target, drop });
    expect(named(X, y, classifies)).toEqual(expected);
  });
});
