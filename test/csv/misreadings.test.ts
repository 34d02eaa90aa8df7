import { afterEach, describe, expect, it } from 'vitest';
import { readCsv } from '../../src/csv/index.js';
import { configure, LinearRegression } from '../../src/index.js';
import { collectWarnings, expectError } from '../support/helpers.js';

afterEach(() => configure({ onWarning: null }));

const DELIMITERS = [',', ';', '\t', '|'];
const PAIRS = DELIMITERS.flatMap((outer) => DELIMITERS.filter((d) => d !== outer).map((inner) => [outer, inner]));
const columnOf = (cells, options = {}) =>
  readCsv(`v;n\n${cells.map((cell) => `${cell};1`).join('\n')}`, options).X.map(({ v }) => v);

describe('the separator', () => {
  it.each(PAIRS)('is %j, though quoted cells of two lines hold %j', (outer, inner) => {
    const addresses = [`4 Elm St${inner} Flat 2\nLeeds${inner} UK`, `9 "Oak" Rd${inner} Unit 1\nYork${inner} UK`];
    const lines = addresses.map((address, i) => `${i + 1}${outer}"${address.replaceAll('"', '""')}"`);
    expect(readCsv([`id${outer}address`, ...lines].join('\n')).X).toEqual(
      addresses.map((address, i) => ({ id: i + 1, address })),
    );
  });

  it('is the one beside the quotes, of two that fit', () => {
    expect(readCsv('a;b,"c"\nx;y,"z"').X).toEqual([{ 'a;b': 'x;y', c: 'z' }]);
  });

  it.each(DELIMITERS)('is asked for if one column may hold %j', (inner) => {
    const text = 'tags\na|b\nc|d\ne|f'.replaceAll('|', inner);
    expectError(() => readCsv(text), 'INVALID_DATA', /one column.*option delimiter/);
    expect(readCsv(text, { delimiter: inner === ';' ? '|' : ';' }).X[0]).toEqual({ tags: `a${inner}b` });
    collectWarnings();
    expect(readCsv(text, { delimiter: inner }).columns).toEqual(['a', 'b']);
  });

  it.each(['full name\nSmith, John\nDoe, Jane\nRoe, Ann', 'tags\na\nb|c\nd|e\nf|g', 'tags\n1|2\n3|4\n5|6'])(
    'is asked for in %j',
    (text) => expectError(() => readCsv(text), 'INVALID_DATA', /option delimiter/),
  );

  it.each([
    'People\na;b\nx;1\ny;2',
    'People\n\na;b\nx;u\ny;v',
    'People;\na;b\nx;u\ny;v',
    'Our people\na,b\nx,u\ny,v',
    'Pets\na,b\nRex,dog\nTom,cat\nBob,dog',
    'Pets\na\tb\nRex\tdog\nTom\tcat\nBob\tdog',
    `People\na|b\n${'x|u\ny|v\n'.repeat(4)}`,
  ])('is found under the title of %j', (text) => {
    collectWarnings();
    expect(readCsv(text).columns).toEqual(['a', 'b']);
  });
});

describe('a first line', () => {
  it.each([
    '3,?,gas,88.6\n1,164,gas,94.5\n2,158,diesel,99.8',
    '3,,gas,88.6\n1,164,gas,94.5\n2,158,diesel,99.8',
    ',NA,gas,88.6\n1,164,oil,94.5\n2,158,diesel,99.8',
    '1,A/5 21171,1\n2,113803,0\n3,PC 17599,1\n4,373450,1',
    '?,gas\n1,oil\n2,diesel',
    '7,0.27,6\n6.3,0.3,5\n7,0.27,6',
    '4,4,1\n3,5,0\n6,7,1',
    'sunny,hot,no\nsunny,mild,yes\nrainy,hot,no',
    'y,y,n\nn,y,n\ny,n,y',
    'red,yes\nblue,no\nred,yes\nred,no\nblue,yes',
    'ham,See you\nspam,Win now\nham,On my way\nham,Yes',
    'Ann,red\nBob,blue\nCy,red\nDi,blue',
    '2021-04-25,Ann\n2021-04-26,Bob',
    'Ann,true\nBob,false',
    'Ann,1950,2001\nBob,1940,1999',
    '12345678901234567891,Ann\n12345678901234567892,Bob',
  ])('is data in %j', (text) => {
    expectError(() => readCsv(text), 'INVALID_DATA', /seems to have no header\. Add a header above/);
  });

  it.each([
    'country,2021,2022\nNorway,1,2\nChad,3,4',
    '2021,2022\n1,2\n3,4',
    ',0,1,2\n0,5,6,7\n1,8,9,1',
    'region,NA\nx,1\ny,2',
    'name,town\nAnn,Leeds\nBob,Leeds',
    'name,size\nname,1\nname,2',
    'name,2021-01-01,2021-01-02\nAnn,1,2\nBob,3,4',
    `word,tag\nword,noun\n${'cat,noun\nrun,verb\n'.repeat(5)}`,
  ])('is a header in %j', (text) => {
    const warnings = collectWarnings();
    expect([readCsv(text).X.length, warnings]).toEqual([text.trim().split('\n').length - 1, []]);
  });

  it.each(['1,2,3\n4,5,6\n7,8,9', 'name,type\nid,int\nname,string'])('draws a warning in %j', (text) => {
    const warnings = collectWarnings();
    expect([readCsv(text).X.length, warnings]).toEqual([
      2,
      [expect.stringMatching(/Line 1 is taken to be the header/)],
    ]);
  });

  it('is a header if the options use its names', () => {
    expect(readCsv('name,5\nAnn,1', { categorical: ['5'] }).X).toEqual([{ name: 'Ann', 5: '1' }]);
  });
});

describe('a categorical column', () => {
  it.each([
    [
      ['NA', 'EU', 'null', '?', '', ' '],
      ['NA', 'EU', 'null', '?', null, null],
    ],
    [
      ['" A "', '"A"', ' "A "'],
      [' A ', 'A', 'A '],
    ],
    [
      ['" A "', 'B'],
      [' A ', 'B'],
    ],
    [
      [' A ', 'A'],
      [' A ', 'A'],
    ],
    [
      [' 007', ' 010'],
      ['007', '010'],
    ],
  ])('has %j as written', (cells, values) => expect(columnOf(cells, { categorical: ['v'] })).toEqual(values));
});

describe('whole numbers past 2⁵³', () => {
  it.each([
    ['-9007199254740993', '-9007199254740992'],
    ['−9007199254740993', '−9007199254740992'],
    ['+9007199254740993', '9007199254740992'],
    ['9007199254740993.0', '9007199254740992.0'],
    ['9007199254740993,00', '9007199254740992,00'],
    ['9007199254740993.', '9007199254740992.'],
    ['9.007199254740993e15', '9007199254740992E0'],
    ['12345678901234567891', '-1'],
  ])('stay as written: %s, %s', (...cells) => expect(columnOf(cells)).toEqual(cells));

  it.each([
    ['9007199254740993', '9007199254740992', '0.5'],
    ['9,007,199,254,740,993', '9,007,199,254,740,992', '1'],
    ['9.007.199.254.740.993', '9.007.199.254.740.992', '1'],
    ['9 007 199 254 740 993', '9 007 199 254 740 992', '1'],
  ])('are refused: %s, %s, %s', (...cells) => expectError(() => columnOf(cells), 'INVALID_DATA', /column "v"/));

  it('are numbers if they are measurements', () => {
    const cells = ['6.02e23', '6.020E+23', '1.234567890123456717e+20', '100000000000000000000.0'];
    expect(columnOf(cells)).toEqual(cells.map(Number));
  });
});

it('warns of leading zeros', () => {
  const warnings = collectWarnings();
  expect([columnOf(['0', '0.5']), columnOf(['10', '007'])]).toEqual([
    [0, 0.5],
    [10, 7],
  ]);
  expect(warnings).toEqual([expect.stringMatching(/Line 3, column "v" is "007".*leading zeros.*categorical/)]);
});

it("gives the columns in the order of a model's features", () => {
  const { X, y, columns } = readCsv('size,2023,y\n1,10,1\n2,30,2\n3,20,3', { target: 'y' });
  const model = new LinearRegression().fit(X, y);
  expect(columns).toEqual(model.featureNames);
  collectWarnings();
  expect(model.predictOne(columns.map((name) => X[0][name]))).toBeCloseTo(1, 10);
});

it.each([
  ['size,2023', 1],
  ['2022,2023', 0],
  ['size,2023a', 0],
])('warns of arrays for the columns %s only if the names may have moved, and once', (names, count) => {
  const { X, y } = readCsv(`${names},y\n1,10,1\n2,30,2\n3,20,3`, { target: 'y' });
  const model = new LinearRegression().fit(X, y);
  const warnings = collectWarnings();
  model.predict(X);
  expect(warnings).toEqual([]);
  model.predictOne([1, 10]);
  model.predict([[1, 10]]);
  expect(warnings).toEqual(Array(count).fill(expect.stringMatching(/featureNames, which starts with "2023"/)));
});

it('refuses an option that it does not know', () => {
  expectError(() => readCsv('a\n1', { delimeter: ';' }), 'INVALID_OPTION', /"delimeter".*"delimiter"/);
});
