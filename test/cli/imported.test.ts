import { cpSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { tableFromJSON, tableToIPC } from 'apache-arrow';
import Papa from 'papaparse';
import { describe, expect, it } from 'vitest';
import { DecisionTreeRegressor, KNeighborsRegressor, load } from '../../src/index.js';
import { importModel, toOnnx } from '../../src/interop/index.js';
import { expectClose, readGolden, rowsOf } from '../interop/golden.js';
import { ROOT } from '../support/helpers.js';
import { commandInFolder } from './command.js';

const { folder, lanewise, jsonOf } = commandInFolder();
const write = (name, contents) => writeFileSync(join(folder, name), contents);
const read = (name) => readFileSync(join(folder, name));
const caseOf = (file, name) => readGolden(`${file}.json.gz`).cases.find((one) => one.name === name);

const light = caseOf('lightgbm-4', 'binary');
const extreme = caseOf('xgboost-3.4', 'binary:logistic');
const older = caseOf('xgboost-2.1', 'binary:logistic');
const bare = caseOf('xgboost-3.4', 'codes without names');
write('light.txt', light.contents);
write('extreme.ubj', Buffer.from(extreme.ubjson, 'latin1'));
write('older.json', older.json);
write('bare.json', bare.json);

/** With extra columns, in another order. A file's empty cell is missing, so the empty category is left out. */
function tableOf(golden) {
  const rows = rowsOf(golden).map((row, i) => ({
    id: i,
    ...Object.fromEntries(Object.entries(row).reverse()),
    note: 'x',
  }));
  const kept = rows.filter(({ plan }) => plan !== '');
  return { rows: kept, expected: kept.map(({ id }) => golden.outputs[id].at(-1)) };
}

const secondColumn = ({ probabilities }) => probabilities.map((row) => row[1]);

describe.each([
  ['light.txt', light, 1e-12],
  ['extreme.ubj', extreme, 1e-5],
])('predict with %s', (file, golden, tolerance) => {
  const { rows, expected } = tableOf(golden);

  it("gives the library's answers on CSV, straight from the file and after import", () => {
    write('rows.csv', Papa.unparse(rows));
    expect(lanewise(`import ${file} --out saved.lw`).status).toBe(0);
    for (const model of [file, 'saved.lw'])
      expectClose(secondColumn(jsonOf(`predict rows.csv --model ${model} --proba`)), expected, tolerance, model);
  });

  it('gives them on Arrow', () => {
    write('rows.arrow', tableToIPC(tableFromJSON(rows), 'file'));
    expectClose(secondColumn(jsonOf(`predict rows.arrow --model ${file} --proba`)), expected, tolerance, file);
  });
});

describe('predict', () => {
  it('reads Parquet, and takes booleans for 1 and 0 there and in CSV', () => {
    const document = JSON.parse(caseOf('xgboost-3.4', 'pruned').json);
    document.learner.feature_names = ['wet', 'size', 'count'];
    write('renamed.json', JSON.stringify(document));
    cpSync(`${ROOT}/test/cli/files/plain.parquet`, join(folder, 'plain.parquet'));
    // The cells that files/make.py wrote.
    const rows = Array.from({ length: 60 }, (_, i) => ({
      wet: i === 2 ? null : Number(i % 5 < 2),
      size: (i % 8) / 4,
      count: i % 11 === 4 ? null : ((i * 7) % 13) - 3,
    }));
    write('wet.csv', Papa.unparse(rows.map((row) => ({ ...row, wet: ['False', 'True'][row.wet] ?? 'NA' }))));
    const model = importModel(read('renamed.json'));
    const expected = Array.from(model.predict(rows));
    expect(Array.from(model.predict(rows.map((row) => ({ ...row, wet: 0 }))))).not.toEqual(expected);
    for (const file of ['plain.parquet', 'wet.csv'])
      expect(jsonOf(`predict ${file} --model renamed.json`).predictions).toEqual(expected);
  });

  it('takes the columns in order for a model without names, and says that its categories are codes', () => {
    write('bare.csv', Papa.unparse([['y', ...'abcde'], ...bare.rows.map((row, i) => [bare.outputs[i][0], ...row])]));
    const { stdout, stderr } = lanewise('predict bare.csv --model bare.json --target y --json');
    expectClose(JSON.parse(stdout).predictions, bare.outputs.flat(), 1e-5, 'values');
    expect(stderr).toMatch(/known only by their codes.*: 3, 4\..*Score \(r2\).*1\.0000/s);
    expect(lanewise('predict bare.csv --model bare.json')).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('needs exactly 5 columns'),
    });
  });
});

describe('import', () => {
  it('takes classes and categories, and says what it found', () => {
    const { rows, expected } = tableOf(older);
    write('older.csv', Papa.unparse(rows.map((row, i) => ({ ...row, y: expected[i] > 0.5 ? 'yes' : 'no' }))));
    write('categories.json', JSON.stringify(older.options.categories));
    const { stdout } = lanewise('import older.json --out older.lw --classes no,yes --categories categories.json');
    expect(stdout).toMatch(/^From XGBoost: a classifier of 2 trees, on 5 columns\nClasses: no, yes\n/);
    expect(stdout).toMatch(/\nCategories: plan, size\nSaved the model to older.lw/);
    const result = jsonOf('predict older.csv --model older.lw --proba --target y');
    expectClose(secondColumn(result), expected, 1e-5, 'probabilities');
    expect(result).toMatchObject({ classes: ['no', 'yes'], score: 1 });
  });

  it.each([
    ['-1,1', [-1, 1]],
    ['01,1', ['01', '1']],
    ['false,true', [false, true]],
  ])('reads the classes %s', (given, classes) => {
    lanewise(`import - --out classes.lw --classes ${given}`, light.contents);
    expect(load(read('classes.lw')).classes).toEqual(classes);
  });

  it('takes categories on the command line', () => {
    const { columns } = jsonOf('import bare.json --out bare.lw --categories {"4":[70,-3,5,9]}');
    expect(columns.slice(2)).toEqual([
      { column: 2, type: 'numbers' },
      { column: 3, type: 'codes' },
      { column: 4, type: 'categories', categories: [70, -3, 5, 9] },
    ]);
  });
});

it('summarises a model, saved or not', () => {
  lanewise('import light.txt --out light.lw');
  const found = jsonOf('summary light.txt');
  expect(found).toMatchObject({ source: 'lightgbm', task: 'classification', classes: [0, 1], trees: 4 });
  expect(jsonOf('summary light.lw')).toEqual(found);
});

it('exports what toOnnx gives, for our own models and imported ones', () => {
  const tree = new DecisionTreeRegressor().fit([[0], [1]], [2, 3]);
  write('tree.lw', tree.save());
  for (const [file, model] of Object.entries({ 'tree.lw': tree, 'light.txt': importModel(light.contents) })) {
    expect(jsonOf(`export ${file} --out model.onnx`)).toMatchObject({ kind: model.kind, out: 'model.onnx' });
    expect(new Uint8Array(read('model.onnx'))).toEqual(toOnnx(model));
  }
});

write('cut.json', older.json.slice(0, 900));
write('knn.lw', new KNeighborsRegressor({ nNeighbors: 1 }).fit([[0]], [1]).save());
it.each([
  ['import cut.json --out none', 1, /JSON is damaged/],
  ['import knn.lw --out none', 1, /Lanewise saved it/],
  ['import light.txt --out none --classes a,b,c', 2, /has 2 classes/],
  ['import light.txt --out none --categories {plan', 2, /--categories must be JSON/],
  ['import light.txt --out light.txt', 2, /would overwrite/],
  ['import light.txt', 2, /needs --out/],
  ['export knn.lw --out none', 1, /KNeighborsRegressor/],
  ['export light.txt --out light.txt', 2, /would overwrite/],
  ['summary rows.csv', 2, /needs --target, or a model from another library.\n/],
  ['summary cut.json', 2, /JSON is damaged/],
])('refuses %s, and writes nothing', (line, status, words) => {
  expect(lanewise(line)).toEqual({ status, stdout: '', stderr: expect.stringMatching(words) });
  expect(existsSync(join(folder, 'none'))).toBe(false);
});
