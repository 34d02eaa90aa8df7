import { describe, expect, it } from 'vitest';
import { importModel } from '../../src/interop/index.js';
import { parseJson } from '../../src/interop/xgboost/json.js';
import { parseUbjson } from '../../src/interop/xgboost/ubjson.js';
import { expectClose, readGolden, rowsOf } from './golden.js';

const goldens = Object.fromEntries(['2.1', '3.1', '3.4'].map((own) => [own, readGolden(`xgboost-${own}.json.gz`)]));
const caseOf = (release, name) => goldens[release].cases.find((one) => one.name === name);
const refusal = (code, words) => expect.objectContaining({ code, message: expect.stringContaining(words) });
const bytesOf = (text) => Buffer.from(text, 'latin1');

describe('categories', () => {
  const old = caseOf('2.1', 'reg:squarederror');
  const { categories } = old.options;
  const X = rowsOf(old);

  it('are codes in an older file, where a string is an error that says what to do', () => {
    const model = importModel(old.json);
    expect(() => model.predict(X)).toThrow(refusal('INVALID_DATA', 'Give their names to importModel as categories'));
    const codeOf = (name, cell) => (cell === null ? null : categories[name].indexOf(cell));
    const coded = X.map((row) => ({ ...row, plan: codeOf('plan', row.plan), size: codeOf('size', row.size) }));
    expectClose(model.predict(coded), old.outputs.flat(), 1e-5, 'values');
  });

  it('must be as many as the codes', () => {
    expect(() => importModel(old.json, { categories: { ...categories, plan: ['pro'] } })).toThrow(
      refusal('INVALID_OPTION', 'column "plan", whose codes reach'),
    );
  });

  it('are refused where XGBoost has garbled their names', () => {
    expect(() => importModel(caseOf('3.1', 'names beyond ASCII').json)).toThrow(
      refusal('INVALID_MODEL', 'names of column "plan" are damaged'),
    );
  });

  it('can name the codes of a column that XGBoost took for numbers', () => {
    const { json } = caseOf('3.4', 'pruned');
    const [row] = rowsOf(caseOf('3.4', 'pruned'));
    const named = importModel(json, { categories: { 'my col': ['none', 'one', 'two'] } });
    const rowsWith = (cells) => cells.map((cell) => ({ ...row, 'my col': cell }));
    expect(named.predict(rowsWith(['none', 'one', 'two', 'new']))).toEqual(
      importModel(json).predict(rowsWith([0, 1, 2, null])),
    );
  });
});

describe('a file', () => {
  const { json, ubjson } = caseOf('3.4', 'binary:logistic');

  it('may have been laid out again, with CRLF', () => {
    const { learner, version } = JSON.parse(json);
    const again = JSON.stringify({ version, learner }, null, 2).replaceAll('\n', '\r\n');
    expect(importModel(again).toJSON()).toEqual(importModel(json).toJSON());
  });

  it("gives the estimator's classes, if it has them", () => {
    const noted = JSON.stringify(JSON.stringify({ classes_: ['no', 'yes'] }));
    expect(importModel(json.replace('"attributes":{', `$&"scikit_learn":${noted}`)).classes).toEqual(['no', 'yes']);
  });

  it.each([
    ['"my:loss"', json.replace('binary:logistic', 'my:loss')],
    ['XGBoost 1.6', json.replace('"version":[3,4', '"version":[1,6')],
    ['XGBoost 4.0', json.replace('"version":[3,4', '"version":[4,0')],
    ['base score', json.replace(/"base_score":"[^"]*"/, '"base_score":"[2]"')],
    ['split_type', json.replace(/"split_type":\[\d/, '"split_type":[2')],
    ['JSON is damaged', json.slice(0, -50)],
    ['UBJSON is cut short', bytesOf(ubjson.slice(0, -50))],
    ['past its end', bytesOf(`${ubjson}}`)],
    ['Pass its bytes', bytesOf(ubjson).toString()],
  ])('is refused with the words %s', (words, contents) => {
    expect(() => importModel(contents)).toThrow(refusal('INVALID_MODEL', words));
  });
});

it('reads bare NaN and Infinity, and leaves strings alone', () => {
  expect(parseJson(String.raw`[NaN,-Infinity,"NaN","\\",Infinity,"\",NaN"]`)).toEqual([
    null,
    -Infinity,
    'NaN',
    '\\',
    Infinity,
    '",NaN',
  ]);
});

it('refuses JSON of too many fields before it builds them', () => {
  expect(() => parseJson(`[${'{},'.repeat(2 ** 23)}0]`)).toThrow(refusal('LIMIT_EXCEEDED', 'fields'));
});

describe('UBJSON', () => {
  it('has the values of its specification', () => {
    const document =
      '{i\x01a[ZTFCxi\xffU\xffI\x01\x00d\x3f\xc0\0\0]i\x01b[#i\x01Si\x02\xc3\xa9i\x01c[$l#i\x01\0\0\x01\x01}';
    expect(parseUbjson(bytesOf(document))).toEqual({
      a: [null, true, false, 'x', -1, 255, 256, 1.5],
      b: ['é'],
      c: Float64Array.of(257),
    });
  });

  const HUGE = 'L\x00\x0f\xff\xff\xff\xff\xff\xff';
  it.each([
    ['cut short', `[$d#${HUGE}\0\0\0\0`],
    ['cut short', `[#${HUGE}ZZ`],
    ['cut short', `S${HUGE}abc`],
    ['unknown type', `[$Z#${HUGE}`],
    ['bad length', '[#i\xff'],
    ['nested too deeply', '['.repeat(100_000)],
  ])('says "%s" of a length or a depth beyond the file', (words, document) => {
    expect(() => parseUbjson(bytesOf(document))).toThrow(refusal('INVALID_MODEL', words));
  });
});
