import { Readable } from 'node:stream';
import { afterEach, describe, expect, it } from 'vitest';
import { readCsv, readCsvTable } from '../../src/csv/index.js';
import { configure, DecisionTreeClassifier } from '../../src/index.js';
import { collectWarnings } from '../support/helpers.js';

afterEach(() => configure({ onWarning: null }));

function* chunksOf(whole, size) {
  for (let at = 0; at < whole.length; at += size) yield whole.slice(at, at + size);
}

const streamOf = (text, size = 1000) => Readable.from(chunksOf(Buffer.from(text), size));
const columnsOf = ({ X }) => X.names.map((name) => X.column(name));
const rowsOf = (count, line) => Array.from({ length: count }, (_, row) => line(row)).join('\n');
const failureOf = (promise) => promise.then(undefined, ({ code, message }) => `${code}: ${message}`);

describe('however the chunks are cut', () => {
  // Rows of changing length, so that the reader's own blocks end at every kind of place too.
  const notes = Array.from({ length: 6000 }, (_, row) => `${'é😀'.repeat(row % 5)}"a,\n${row}"`);
  const text = `\ufeffn,note,y\r\n${notes.map((note, row) => `${row / 8}, "${note.replaceAll('"', '""').replace('\n', '\r\n')}",${row % 2}`).join('\r\n')}`;
  const expected = [notes.map((_, row) => row / 8), notes];

  it.each([3, 1021, 2 ** 20])('bytes in chunks of %i give the same table', async (size) => {
    const table = await readCsvTable(streamOf(text, size), { target: 'y' });
    expect([columnsOf(table), table.columns, table.y.length]).toEqual([expected, ['n', 'note'], 6000]);
  });

  it('so do text, a web stream and readCsv', async () => {
    expect(columnsOf(await readCsvTable(Readable.from(chunksOf(text, 7)), { target: 'y' }))).toEqual(expected);
    expect(columnsOf(await readCsvTable(new Blob([text]).stream(), { target: 'y' }))).toEqual(expected);
    expect(readCsv(text).X.map(({ note }) => note)).toEqual(notes);
  });

  it('and UTF-16, a byte at a time', async () => {
    const stream = streamOf(Buffer.from('\ufeffa,b\r\n😀,1\r\n', 'utf16le'), 1);
    expect(columnsOf(await readCsvTable(stream, { encoding: 'utf-16le' }))).toEqual([['😀'], [1]]);
  });

  it.each([
    ['1,2', /Line 12002 has 2 cells/],
    ['1,"x,2', /Line 12002 has a quote/],
    ['oops,x,1', /Line 12002, column "n" is "oops"/],
    ['n,note,y', /Line 12002 repeats the header/],
    ['Total,,', /Line 12002 .*a total/],
    ['1,\0,1', /Line 12002 has bytes/],
  ])('a late %j is refused with its line', async (line, message) => {
    for (const size of [509, 2 ** 20])
      expect(await failureOf(readCsvTable(streamOf(`${text}\n${line}\n`, size)))).toMatch(message);
  });
});

it('keeps the spelling of numbers in a column that turns out to be text', async () => {
  const spell = (row) => [`${row}.50`, `-0.${row}`, `${row}e-3`, `0.1234567890123${row}0`, `00${row}`][row % 5];
  const cells = Array.from({ length: 9000 }, (_, row) => (row < 7000 ? spell(row) : `word ${row}`));
  const { X } = await readCsvTable(streamOf(`v,n\n${cells.map((cell) => `${cell},1`).join('\n')}`));
  expect(X.column('v')).toEqual(cells);
});

it('lets the last row settle the marks, and widen a column', async () => {
  const { X } = await readCsvTable(streamOf(`a;b;c\n${rowsOf(5000, () => '1.234;7;7')}\n1.234,5;-0;5000000000`));
  expect(X.names.map((name) => X.column(name).slice(-2))).toEqual([
    [1234, 1234.5],
    [7, -0],
    [7, 5e9],
  ]);
  expect(readCsv(`x\n${rowsOf(9000, () => '12345')}\n1,5`).X.at(-1)).toEqual({ x: 1.5 });
});

it('gives a model the table that readCsv gives it', async () => {
  const text = `zip,size,2023,day,y\n${rowsOf(90, (row) => `0${row % 3},${row % 7 || ''},${row},2021-04-1${row % 9},${row % 11 ? row % 3 : ''}`)}`;
  const options = { target: 'y', categorical: ['zip'], dates: true, dropMissingTarget: true };
  const [records, table] = [readCsv(text, options), await readCsvTable(streamOf(text), options)];
  collectWarnings();
  const saved = ({ X, y }) => new DecisionTreeClassifier().fit(X, y).save();
  expect([saved(table), table.columns]).toEqual([saved(records), records.columns]);
});

describe('an endless stream is released', () => {
  const more = Buffer.from('1,2\n'.repeat(4096));
  const cases = [
    ['at a bad row', 'a,b\n1,2\n1,2,3\n', {}, /Line 3 has 3 cells/],
    ['at a misspelt target', 'a,b\n', { target: 'c' }, /no such column/],
    ['at a bad option', 'a,b\n', { heder: false }, /"header"/],
    ['at a chunk that is no text', 5, {}, /bytes or text/],
    ['at its limit', new Uint8Array(2 ** 30 + 1), {}, /LIMIT_EXCEEDED.*1 GiB/],
  ];

  it.each(cases)('%s, in Node', async (_, first, options, message) => {
    const stream = new Readable({ objectMode: true, read: () => stream.push(more) });
    stream.push(first);
    expect([await failureOf(readCsvTable(stream, options)), stream.destroyed]).toEqual([
      expect.stringMatching(message),
      true,
    ]);
  });

  it.each(cases)('%s, on the web', async (_, first, options, message) => {
    let isCancelled = false;
    const stream = new ReadableStream({
      start: (controller) => controller.enqueue(first),
      pull: (controller) => controller.enqueue(more),
      cancel: () => {
        isCancelled = true;
      },
    });
    expect(await failureOf(readCsvTable(stream, options))).toMatch(message);
    expect([isCancelled, stream.locked]).toEqual([true, false]);
  });
});

it("passes on a stream's own error, and refuses what is no stream", async () => {
  const error = new Error('The line dropped.');
  await expect(readCsvTable(new ReadableStream({ pull: (controller) => controller.error(error) }))).rejects.toBe(error);
  expect(await failureOf(readCsvTable('data.csv'))).toMatch(/INVALID_DATA.*createReadStream/);
  expect(await failureOf(readCsvTable(streamOf('')))).toMatch(/no text/);
});

it('reads wide rows of short cells under row labels, with or without quotes', async () => {
  const cellOf = (row, j) => (row * j) % 13;
  const names = Array.from({ length: 30 }, (_, j) => `x${j}`);
  const line = (row) => [row === 1500 ? '"1500"' : row, ...names.map((_, j) => cellOf(row, j))].join();
  const table = await readCsvTable(streamOf(`,${names}\n${rowsOf(2000, line)}\n`));
  expect(columnsOf(table)).toEqual(names.map((_, j) => Array.from({ length: 2000 }, (_, row) => cellOf(row, j))));
});
