import { readFileSync } from 'node:fs';
import { tableFromArrays, tableToIPC } from 'apache-arrow';
import { describe, expect, it } from 'vitest';
import { Random } from '../../src/core/random.js';
import { load } from '../../src/load.js';
import { commandInFolder } from './command.js';

const { folder, lanewise, jsonOf } = commandInFolder();
const table = (header, line, length) => [header, ...Array.from({ length }, (_, i) => line(i))].join('\n');
const treeOf = ({ models }) => models.find(({ model }) => model === 'tree').mean;

// A patient's height tells who it is, and nothing else.
const random = new Random(5);
const patients = Array.from(
  { length: 40 },
  () => `${(150 + 40 * random.uniform()).toFixed(2)},${random.below(2) ? 'ill' : 'well'}`,
);
const VISITS = table('patient,height,y', (i) => `p${i % 40},${patients[i % 40]}`, 200);
// A tree cannot follow a trend past the days that it has seen.
const SALES = table(
  'day,y',
  (i) => `${new Date(Date.UTC(2021, 0, 1 + ((i * 7) % 60))).toISOString()},${((i * 7) % 60) + 0.5}`,
  60,
);

it('keeps groups apart, so that a model cannot score by recognising them', () => {
  const grouped = jsonOf('compare - --target y --group patient', VISITS);
  expect([grouped.columnsLeftOut, grouped.group]).toEqual([[{ column: 'patient', reason: 'the groups' }], 'patient']);
  expect([treeOf(jsonOf('compare - --target y', VISITS)) > 0.95, treeOf(grouped) < 0.75]).toEqual([true, true]);
  const { heldOut, rows } = jsonOf('train - --target y --group patient --drop patient --model tree --out m', VISITS);
  expect([rows, heldOut.rows, heldOut.trainingRows, heldOut.score < 0.9]).toEqual([200, 40, 160, true]);
});

it('tests on later rows, in whatever order the file has them', () => {
  const flags = '--target y --time day --scoring neg_mean_absolute_error';
  const { baseline, scoring, leaks } = jsonOf(`compare - ${flags}`, SALES);
  // After 10k days the median is 5k, and the next ten average 10k + 5.
  expect([scoring, baseline.scores, leaks]).toEqual([
    'neg_mean_absolute_error',
    [-10, -15, -20, -25, -30].map((score) => expect.closeTo(score, 9)),
    [],
  ]);
  const { heldOut } = jsonOf(`train - ${flags} --model linear --out m`, SALES);
  expect(heldOut).toMatchObject({ rows: 12, baseline: expect.closeTo(-30, 9), score: expect.closeTo(0, 4) });
  expect(jsonOf('predict - --model m --target y --scoring neg_mean_squared_error', SALES).score).toBeCloseTo(0, 6);
});

it('shows the baseline, and warns of a leak', () => {
  const text = table('x,alive,y', (i) => `${i % 7},${i % 4 ? 'no' : 'yes'},${i % 4 ? 0 : 1}`, 100);
  const { stdout, stderr } = lanewise('compare - --target y', text);
  expect(stdout).toMatch(/^baseline +0\.7500 +0\.0000$/m);
  expect(stderr).toMatch(/warning: The column "alive" may give the target away.*--drop/);
});

it('says when it compares on a part of the rows', () => {
  expect(lanewise('compare - --target y --max-rows 50 --folds 2', VISITS).stdout).toMatch(
    /200 rows\nCompared on 50 rows drawn at random/,
  );
});

describe('a long file', () => {
  const csvOf = (rows) => table('x,y', (i) => `${i % 5},${(i % 5) / 2}`, rows);
  const arrowOf = (length) => {
    const x = Float64Array.from({ length }, (_, i) => i % 5);
    return tableToIPC(tableFromArrays({ x, y: x.map((value) => value / 2) }));
  };
  const BOOSTED = /250,001 rows\nWith over 250,000 rows, the model is boosting.*\nSaved the boosting model/;

  it('gets a forest and a hint, if it is CSV', () => {
    const { stderr } = lanewise('train - --target y --out m', csvOf(250_001));
    expect(stderr).toMatch(/^A forest on 250,001 rows may be slow.*--model boosting.*\n$/);
    expect(load(readFileSync(`${folder}/m`)).kind).toBe('RandomForestRegressor');
  });

  it('gets boosting, if it is Arrow or CSV over 128 MiB', () => {
    expect(lanewise('train - --target y --out m', arrowOf(250_001)).stdout).toMatch(BOOSTED);
    const padded = csvOf(250_001)
      .replace(/$/gm, `,${'a'.repeat(540)}`)
      .replace(/a+/, 'pad');
    expect(lanewise('train - --target y --drop pad --out m', padded).stdout).toMatch(BOOSTED);
  });

  it('is compared whole if it is CSV, and on a sample if it is Arrow', () => {
    const { stdout, stderr } = lanewise('compare - --target y --folds 2 --json', csvOf(50_001));
    expect(JSON.parse(stdout)).not.toHaveProperty('sampledRows');
    expect(stderr).toMatch(/^Comparing on all 50,001 rows may be slow; --max-rows 50000/);
    expect(jsonOf('compare - --target y --folds 2', arrowOf(50_001)).sampledRows).toBe(50_000);
  });
});

it.each([
  ['--target y --scoring r2', 2, /For classes, --scoring must be one of accuracy/],
  ['--target patient --scoring f1', 2, /Use f1_macro/],
  ['--target y --group pateint', 2, /"pateint".*"patient"/],
  ['--target height --group y', 1, /5 folds need as many groups, but --group gives 2/],
  ['--target y --time patient', 1, /--time needs dates or numbers/],
  ['--target y --time height --folds 40', 1, /needs 41 distinct times/],
  ['--target y --date-order dym', 2, /--date-order must be one of/],
  ['--target y --encoding klingon', 2, /--encoding/],
])('refuses compare %s', (flags, code, message) => {
  expect(lanewise(`compare - ${flags}`, VISITS)).toMatchObject({
    status: code,
    stderr: expect.stringMatching(message),
  });
});
