import { afterEach, beforeEach, describe, expect, it } from 'vitest';
import { readCsv } from '../../src/csv/index.js';
import { configure } from '../../src/index.js';
import { collectWarnings, expectError } from '../support/helpers.js';

let warnings: string[];
beforeEach(() => {
  warnings = collectWarnings();
});
afterEach(() => configure({ onWarning: null }));

const columnOf = (cells, options = {}) =>
  readCsv(`v;n\n${cells.map((cell) => `${cell};1`).join('\n')}`, options).X.map(({ v }) => v);

describe('a file without a header', () => {
  const text = '7,gas,6\n6.3,oil,5\n7,gas,6';

  it('is refused with the option that reads it', () => {
    expectError(() => readCsv(text), 'INVALID_DATA', /header: false \(--no-header\)/);
    const { X, y, columns } = readCsv(text, { header: false, target: 'c3' });
    expect([X[0], y, columns]).toEqual([{ c1: 7, c2: 'gas' }, [6, 5, 6], ['c1', 'c2']]);
    expect(readCsv('1,2', { header: false }).X).toEqual([{ c1: 1, c2: 2 }]);
  });

  it('takes names', () => {
    expect(readCsv(text, { names: ['a', 'b', 'c'] }).X[0]).toEqual({ a: 7, b: 'gas', c: 6 });
    expectError(() => readCsv(text, { names: ['a', 'b'] }), 'INVALID_OPTION', /lists 2 columns, but line 1 has 3/);
    expectError(() => readCsv(text, { names: ['a', 'a', 'c'] }), 'INVALID_OPTION', /a name of its own/);
    expectError(() => readCsv(`${text}\n1,2`, { header: false }), 'INVALID_DATA', /Line 4 has 2 cells.*line 1 has 3/);
  });
});

it('replaces a header only when told that there is one', () => {
  expectError(() => readCsv('x,y\n1,2', { names: ['a', 'b'] }), 'INVALID_DATA', /Line 1 .*header: true/);
  expect(readCsv('x,x\n1,2', { names: ['a', 'b'], header: true }).X).toEqual([{ a: 1, b: 2 }]);
  expect(readCsv('5,9\n1,2', { header: true }).X).toEqual([{ 5: 1, 9: 2 }]);
});

describe('a header that is one cell short', () => {
  it.each([
    ['"a","b"\n"Fiat 128",1,2\n"Valiant",3,4', 0],
    ['a\tb\n1\t1\t2\n2\t3\t4', 0],
    ['a,b\nFiat,1,2\nValiant,3,4', 1],
  ])('stands over row labels in %j', (text, count) => {
    expect(readCsv(text).X.flatMap(Object.entries).join(' ')).toBe('a,1 b,2 a,3 b,4');
    expect(warnings).toEqual(Array(count).fill(expect.stringMatching(/one cell short/)));
  });

  it('is an error if the labels repeat', () =>
    expectError(() => readCsv('a,b\nx,1,2\nx,3,4'), 'INVALID_DATA', /Line 2 has 3 cells/));
});

it('warns of a file separated by spaces, and reads it when told', () => {
  const text = 'size  town\n 1.5  "New York"\n12    Oslo \n';
  expect(readCsv(text).columns).toHaveLength(1);
  expect(warnings).toEqual([expect.stringMatching(/delimiter \(--delimiter\) to " "/)]);
  expect(readCsv(text, { delimiter: ' ' }).X).toEqual([
    { size: 1.5, town: 'New York' },
    { size: 12, town: 'Oslo' },
  ]);
});

describe('spellings of one category', () => {
  it('become the commonest, with one warning', () => {
    expect(columnOf(['YES ', 'yes', 'Yes', 'yes', 'No', 'no.'])).toEqual(['yes', 'yes', 'yes', 'yes', 'No', 'No']);
    expect(warnings).toEqual([expect.stringMatching(/Line 3, column "v" is "yes", but line 2 has "YES"/)]);
  });

  it.each(['Aa|aa', 'm|M', 'AaBb|aabb', 'AAA|Aaa'])('are refused in the codes %s', (cells) => {
    expectError(() => columnOf(cells.split('|')), 'INVALID_DATA', /categorical/);
    expect(columnOf(cells.split('|'), { categorical: ['v'] })).toEqual(cells.split('|'));
  });
});

it.each([
  ['windows-1252', Uint8Array.from([...Buffer.from('a,b\ncaf'), 0xe9, 0x2c, 0x80, 0x35])],
  ['utf-16le', Buffer.from('\ufeffa,b\r\ncafé,€5', 'utf16le')],
  ['utf-16be', Buffer.from('\ufeffa,b\r\ncafé,€5', 'utf16le').swap16()],
])('reads %s only when it is named', (encoding, bytes) => {
  expectError(() => readCsv(bytes), 'INVALID_DATA', /option encoding \(--encoding\)/);
  expect(readCsv(bytes, { encoding }).X).toEqual([{ a: 'café', b: 5 }]);
});

it('refuses an encoding that is unknown, or that a byte-order mark belies', () => {
  expectError(() => readCsv('a\n1', { encoding: 'ansi' }), 'INVALID_OPTION', /"ansi"/);
  expectError(() => readCsv(Buffer.from('\ufeffa\n1'), { encoding: 'latin1' }), 'INVALID_DATA', /not latin1/);
});

it('replaces the marks for missing cells', () => {
  expect(columnOf(['NA', '-', '', 'EU'], { missing: ['-'] })).toEqual(['NA', null, null, 'EU']);
  expect(columnOf(['-998', '-999', '-999.0', '-997'], { missing: ['-999'] })).toEqual([-998, null, null, -997]);
  expect(columnOf(['01', '?'], { missing: ['?'], categorical: ['v'] })).toEqual(['01', null]);
  expectError(() => columnOf(['1', '2', 'None'], { missing: [] }), 'INVALID_DATA', /Line 4.*option missing/);
});

it('leaves out rows without a target when asked', () => {
  const text = 'a,y\n1,5\n2,\n3,NA\n4,6';
  expectError(() => readCsv(text, { target: 'y' }), 'INVALID_DATA', /Line 3.*dropMissingTarget/);
  const { X, y } = readCsv(text, { target: 'y', dropMissingTarget: true });
  expect({ X, y }).toEqual({ X: [{ a: 1 }, { a: 4 }], y: [5, 6] });
  expectError(() => readCsv('a,y\n1,', { target: 'y', dropMissingTarget: true }), 'INVALID_DATA', /No row has/);
});

describe('dates', () => {
  const DAY = new Date(Date.UTC(2021, 3, 25));

  it.each(['2021-04-25', '25/04/2021', '4/25/21', '25.04.2021', '25 Apr 2021', '2021-04-25T02:00+02:00'])(
    'are text unless asked for: %s',
    (cell) => {
      expect(columnOf([cell, 'NA'])).toEqual([cell, null]);
      expect(columnOf([cell, 'NA', 'NaT'], { dates: true })).toEqual([DAY, null, null]);
    },
  );

  it('need an order if day and month could be swapped', () => {
    expectError(() => columnOf(['03/04/2021'], { dates: true }), 'INVALID_DATA', /column "v"/);
    expect(columnOf(['03/04/2021'], { dates: { V: 'mdy' } })).toEqual([new Date(Date.UTC(2021, 2, 4))]);
  });

  it('are read only in the columns that are named', () => {
    const text = 'a,b\n2021-04-25,2021-04-25';
    expect(readCsv(text, { dates: { a: true } }).X).toEqual([{ a: DAY, b: '2021-04-25' }]);
    expectError(() => readCsv(text, { dates: { c: true } }), 'INVALID_OPTION', /"c"/);
    expectError(() => readCsv(text, { dates: { a: 'dym' } }), 'INVALID_OPTION', /dates/);
    expectError(() => readCsv(text, { dates: { a: true }, target: 'a' }), 'INVALID_OPTION', /the target/);
  });

  it('name a cell that is none', () => {
    const cells = ['2021-04-25', '2021-04-25', 'soon'];
    expectError(() => columnOf(cells, { dates: true }), 'INVALID_DATA', /Line 4, column "v"/);
  });
});
