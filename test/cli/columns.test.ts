import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { load } from '../../src/index.js';
import { commandInFolder } from './command.js';

const { folder, lanewise, jsonOf } = commandInFolder();
const table = (header, line, length = 24) => [header, ...Array.from({ length }, (_, i) => line(i))].join('\n');
const TRAIN = 'train - --target y --model tree --out m';

it('says which lines predict left out', () => {
  lanewise(TRAIN, 'a,b,y\n1,2,1\n5,6,2');
  const warningFor = (text) => lanewise('predict - --model m', text).stderr;
  expect(warningFor('a,b\n1,2\n,\n5,6\n')).toBe('warning: Line 3 has no values, and is left out.\n');
  expect(warningFor('a,b\n1,2\n\n5,6\n"",""\n,\n\n')).toMatch(/Lines 3, 5, 6 have no values/);
  expect(warningFor('\na,b\n1,2\n\n\n')).toBe('');
  lanewise(TRAIN, 'a,y\n1,1\n5,2');
  expect(warningFor('a\n1\n\n5\n""\n')).toMatch(/Lines 3, 5 have no values/);
});

describe('labels', () => {
  it.each([
    [['01', '02', '10'], ''],
    [['1', '01', '001'], ''],
    [['01', '02', '03', '04', '05', '06', '07', '08', '09', '10', '11', '12'], ''],
    [['1.1', '1.10', '1.2'], '--task classification'],
    [['NA', 'EU', 'null'], '--categorical y'],
  ])('%j keep their spelling', (labels, flags) => {
    const line = (i) => `${i % labels.length},${labels[i % labels.length]}`;
    expect(lanewise(`${TRAIN} ${flags}`, table('x,y', line)).stderr).toBe('');
    const { stdout, stderr } = lanewise('predict - --model m --target y', table('x,y', line));
    expect(stdout).toBe(`${table('x,y,prediction', (i) => `${line(i)},${labels[i % labels.length]}`)}\n`);
    expect(stderr).toBe('Score (accuracy) on 24 rows: 1.0000\n');
  });

  it('match a file that has lost their leading zeros', () => {
    lanewise(TRAIN, 'x,y\n1,01\n2,02');
    expect(jsonOf('predict - --model m --target y', 'x,y\n1,1\n2,2')).toMatchObject({
      predictions: ['01', '02'],
      score: 1,
    });
  });
});

it('warns of leading zeros in a feature', () => {
  expect(lanewise(TRAIN, 'zip,y\n02134,1\n10001,2').stderr).toMatch(/warning: Line 2, column "zip".*leading zeros/);
});

it('predicts from categories as they were written', () => {
  const text = 'v,y\nNA,a\n" A ",b\nA,c\nEU,d';
  lanewise(`${TRAIN} --categorical v`, text);
  expect(lanewise('predict - --model m', text).stdout).toBe('v,y,prediction\nNA,a,a\n" A ",b,b\nA,c,c\nEU,d,d\n');
});

describe('row numbers with gaps, in any order,', () => {
  const withFirst = (header) => table(header, (i) => `${((i * 37) % 101) + 2},${i % 5},${i % 2}`);

  it.each(['Unnamed: 0', 'Unnamed: 0.1', 'index', 'level_0', 'X', 'X.1', 'X1', 'V1', '...1', 'rownames'])(
    'are an id under the name %j',
    (name) => {
      expect(jsonOf(TRAIN, withFirst(`${name},a,y`))).toMatchObject({
        columns: ['a'],
        columnsLeftOut: [{ column: name, reason: 'an id' }],
      });
    },
  );

  it('are left out without a name, and used with --keep', () => {
    expect(jsonOf(TRAIN, withFirst(',a,y')).columns).toEqual(['a']);
    expect(jsonOf(`${TRAIN} --keep X`, withFirst('X,a,y')).columns).toEqual(['X', 'a']);
  });

  it('are not seen in the first of a series whose second is the target, or is dropped', () => {
    expect(jsonOf('train - --target Y --model tree --out m', withFirst('X,Z,Y')).columns).toEqual(['X', 'Z']);
    expect(
      jsonOf(
        `${TRAIN} --drop V2`,
        table('V1,V2,V3,y', (i) => `${3 * i + 2},1,${i % 5},${i % 2}`),
      ).columns,
    ).toEqual(['V1', 'V3']);
  });

  it.each(['X,Y', 'X1,X2', 'V1,V2', 'price,a'])('are not seen in %s', (names) => {
    expect(jsonOf(TRAIN, withFirst(`${names},y`)).columns).toEqual(names.split(','));
  });
});

it("reports the columns in the order of the model's features", () => {
  const { columns } = jsonOf(TRAIN, 'size,2023,y\n1,10,1\n2,30,2\n3,20,3');
  expect(columns).toEqual(load(readFileSync(join(folder, 'm'))).featureNames);
});
