import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import {
  ColumnTransformer,
  CountVectorizer,
  DateFeatures,
  DecisionTreeClassifier,
  load,
  makePipeline,
} from '../../src/index.js';
import { commandInFolder } from './command.js';

const { folder, lanewise, jsonOf } = commandInFolder();
const table = (header, line, length = 28) =>
  [header, ...Array.from({ length }, (_, i) => line(i))].filter(Boolean).join('\n');
const modelIn = (name) => load(readFileSync(join(folder, name)));
const predictions = (input, flags = '') => jsonOf(`predict - --model m ${flags}`, input).predictions;

describe('a model remembers', () => {
  it('that there is no header, wherever the target stood', () => {
    lanewise(
      'train - --no-header --target c1 --model tree --out m',
      table('', (i) => `${i % 2 ? 'odd' : 'even'},${i % 2},7`),
    );
    expect(lanewise('predict - --model m', 'even,1,7\nodd,0,7\n').stdout).toBe(
      'c1,c2,c3,prediction\neven,1,7,odd\nodd,0,7,even\n',
    );
    expect(predictions('1,7\n0,7\n')).toEqual(['odd', 'even']);
    expect(predictions('c3,c2\n7,1\n', '--header')).toEqual(['odd']);
    expect(lanewise('predict - --model m', '1,7,7,7\n').stderr).toMatch(/4 columns.*3.*2/);
  });

  it('that there is no header, unless the first line has the names that it gave', () => {
    lanewise('train - --no-header --target c1 --model tree --out m', 'e,x,a\np,b,a\n');
    expect(predictions('c3,C2\na,b\n')).toEqual(['p']);
    expect(predictions(lanewise('predict - --model m', 'x,a\nb,a\n').stdout)).toEqual(['e', 'p']);
    expect(predictions('c2,c3\nb,a\n', '--no-header')).toHaveLength(2);
  });

  it('the categories that it made of several spellings', () => {
    const text = 'c,y\nNew York,a\nNew York,a\nnew  york.,a\nLeeds,b\nLeeds,b\nLeeds,b\nLeeds.,b\n';
    lanewise('train - --target y --model tree --out m', text);
    const { stdout, stderr } = lanewise('predict - --model m --json', text);
    expect([JSON.parse(stdout).predictions.join(''), stderr]).toEqual(['aaabbbb', '']);
  });

  it('which columns are numbers, and gives only advice that predict can follow', () => {
    lanewise('train - --no-header --target c2 --model linear --out m', '1,1.5\n3,3.5\n');
    expect(lanewise('predict - --model m', '2\nbig\n').stderr).toMatch(/Line 2, column "c1".*\(--missing\)\.\n$/);
    expect(lanewise('predict - --model m', 'size\n2\n').stderr).toMatch(/Line 1, column "c1".*\(--header\)\.\n$/);
  });

  it('the encoding', () => {
    const latin = (text) => Buffer.from(text, 'latin1');
    lanewise('train - --encoding windows-1252 --target y --model tree --out m', latin('größe,y\nsüß,a\nsauer,b\n'));
    expect(lanewise('predict - --model m', latin('größe\nsüß\n')).stdout).toBe('größe,prediction\nsüß,a\n');
    expect(predictions('größe\nsüß\n', '--encoding utf-8')).toEqual(['a']);
    expect(predictions('\ufeffgröße\nsüß\n')).toEqual(['a']);
    expect(lanewise('predict - --model m', 'größe\nsüß\n').stderr).toMatch(/seems to be UTF-8.*--encoding utf-8/);
    expect(lanewise('predict - --model m', latin('größe\nsüß\n')).stderr).toBe('');
  });

  it.each([
    ['given', '--thousands .', '1.000;1,5\n3.000;3,5\n', 2.5],
    ['shown', '', '1,25;1,5\n3,25;3,5\n', 2.25],
  ])('the marks that were %s, for a file that does not show them', (how, flags, rows, expected) => {
    lanewise(`train - ${flags} --target y --model linear --out m`, `x;y\n${rows}`);
    expect(predictions(`x;note\n${how === 'given' ? '2.000' : '2,000'};a\n`)[0]).toBeCloseTo(expected, 9);
    expect(predictions('x,note\n2.000,a\n')[0]).toBeCloseTo(how === 'given' ? 0.502 : 2.25, 9);
  });

  it('the marks of missing cells', () => {
    lanewise('train - --missing -999,- --target y --model linear --out m', 'x,y\n1,1.5\n3,3.5\n-999,2.5\n-,2.5\n');
    for (const value of predictions('x\n-999\n-\n')) expect(value).toBeCloseTo(2.5, 9);
  });

  it.each([
    ['given', '--date-order dmy', 12],
    ['given for the column', '--date-order day=dmy', 12],
    ['shown', '', 28],
  ])('the order of dates that was %s', (_, flags, length) => {
    const text = table('day,y', (i) => `${i + 1}/03/2021,${i < 4 ? 'early' : 'late'}`, length);
    expect(lanewise(`train - ${flags} --target y --model tree --options {"maxDepth":1} --out m`, text).stdout).toMatch(
      /Dates, expanded.*: day \(day first\)/,
    );
    expect(predictions('day\n02/03/2021\n11/03/2021\n2021-03-01\n')).toEqual(['early', 'late', 'early']);
    expect(modelIn('m').predict([{ day: '2021-03-02' }, { day: new Date('2021-03-11') }])).toEqual(['early', 'late']);
    expect(lanewise('predict - --model m', 'day\n03/25/2021\n').stderr).toMatch(/Line 2, column "day".*day first/);
  });
});

it('writes signed amounts as they are, and formulas as text', () => {
  lanewise('train - --target y --model tree --out m', 'x,y\n1,a\n2,b\n');
  const notes = ['-5%', '-$1200.50', '+3 €', '-$A$1', '-5%+A1'];
  const { stdout } = lanewise('predict - --model m', `x,note\n${notes.map((note) => `1,${note}`).join('\n')}`);
  expect(stdout).toBe(`x,note,prediction\n1,-5%,a\n1,-$1200.50,a\n1,+3 €,a\n1,"'-$A$1",a\n1,"'-5%+A1",a\n`);
});

it.each([
  [gzipSync('x,y\n1,2\n'), /compressed with gzip/],
  [Buffer.from('PK\x03\x04\x14\0'), /a spreadsheet or a ZIP archive/],
])('names a format that it does not read (%#)', (bytes, message) => {
  expect(lanewise('compare - --target y', bytes)).toMatchObject({ status: 1, stderr: expect.stringMatching(message) });
});

it('finds short dates with dots, and says what to do about a cell that is no date', () => {
  const text = table('day,x,y', (i) => `${String(i + 1).padStart(2, '0')}.03.21,${i % 3},${i / 2}`);
  expect(jsonOf('train - --target y --model tree --out m', text).dateColumns).toEqual([
    { column: 'day', order: 'dmy' },
  ]);
  expect(lanewise('predict - --model m', 'day,x\nsoon,1\n').stderr).toMatch(/Line 2, column "day".*--missing/);
});

describe('dates that could be in either order', () => {
  const text = table('day,x,y', (i) => `${i + 1}/03/2021,${i % 3},${i / 2}`, 12);

  it('are not used, with a warning that names the option', () => {
    const { status, stdout, stderr } = lanewise('train - --target y --model tree --out m', text);
    expect([status, stdout]).toEqual([0, expect.stringMatching(/Left out: day/)]);
    expect(stderr).toMatch(/Line 2, column "day".*--date-order/);
  });

  it('are an error as the time', () => {
    expect(lanewise('compare - --target y --time day --drop day', text)).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/--date-order/),
    });
  });
});

describe('free text', () => {
  const words = ['parcel', 'box', 'order', 'gift', 'item', 'letter', 'crate'];
  const note = (i) => `the ${words[i % 7]} was ${i % 2 ? 'broken' : 'lovely'} on day ${i}`;
  const line = (i) =>
    `u${i}x,Ann ${words[i % 7]} Lee${i},${i === 5 ? '' : note(i)},2021-04-${10 + (i % 9)},${i % 5 || ''},${i % 3 ? 'a' : 'b'},${i % 2 ? 'bad' : 'good'}`;
  const text = table('ref,name,note,sent,size,shop,y', line, 60);

  it.each(['logistic', 'knn', 'forest'])(
    'is learnt from by %s, beside dates and numbers, while ids and names are left out',
    (model) => {
      const { columnsLeftOut, textColumns } = jsonOf(`train - --target y --model ${model} --out m`, text);
      expect([columnsLeftOut.map(({ column }) => column), textColumns]).toEqual([['ref', 'name'], ['note']]);
      const records = ['Broken!', 'so lovely', null].map((own) => ({
        note: own,
        sent: '2021-04-12',
        size: 2,
        shop: 'a',
      }));
      const expected = modelIn('m').predict(records);
      if (model !== 'knn') expect(expected.slice(0, 2)).toEqual(['bad', 'good']);
      const { stdout, stderr } = lanewise(
        'predict - --model m --json',
        'note,sent,size,shop\nBroken!,2021-04-12,2,A\nso lovely,2021-04-12,2,a\n,2021-04-12,2,a\n',
      );
      expect([JSON.parse(stdout).predictions, stderr]).toEqual([expected, '']);
    },
  );

  it('is compared by every model without a failure', () => {
    const { models } = jsonOf('compare - --target y --folds 2', text);
    expect([models.filter(({ error }) => error), models[0].mean > 0.9]).toEqual([[], true]);
  });

  it('is categories if it is listed so, and no part of a summary', () => {
    expect(jsonOf('train - --target y --categorical note --keep note --model tree --out m', text).textColumns).toEqual(
      [],
    );
    expect(jsonOf('summary - --target size', text).columns).toEqual(['sent', 'shop', 'y']);
  });
});

it("predicts with a program's own pipeline, which remembers no file", () => {
  const X = Array.from({ length: 8 }, (_, i) => ({
    day: `2021-03-0${i + 1}`,
    note: i % 2 ? 'red box' : 'blue box',
    zip: i < 4 ? '01' : 'x',
    n: i,
  }));
  const y = X.map((_, i) => `${i % 2}${i >> 2}`);
  const words = new ColumnTransformer({ transformers: [{ columns: 'note', transformer: new CountVectorizer() }] });
  const model = makePipeline(new DateFeatures(), words, new DecisionTreeClassifier()).fit(X, y);
  writeFileSync(join(folder, 'm'), JSON.stringify(model));
  expect(predictions('n,zip,note,day\n1,01,red,2021-03-02\n6,X,blue,7 Mar 2021\n')).toEqual(['10', '01']);
});
