import { cpSync, readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { Random } from '../../src/core/random.js';
import { load } from '../../src/index.js';
import { ROOT } from '../support/helpers.js';
import { commandInFolder } from './command.js';

const { folder, lanewise, jsonOf } = commandInFolder();
cpSync(`${ROOT}/test/cli/files`, folder, { recursive: true });
const bytesOf = (name) => readFileSync(join(folder, name));

// The cells that files/make.py gave to pyarrow.
const lines = Array.from({ length: 60 }, (_, i) =>
  [
    i === 7 ? '' : new Date(Date.UTC(2021, 2, 1, 31 * i)).toISOString().replace(/T00:00:00.000Z|\.000/, ''),
    new Date(Date.UTC(1969, 11, 20 + (i % 17))).toISOString().slice(0, 10),
    i % 11 === 4 ? '' : ((i * 7) % 13) - 3,
    (i % 8) / 4,
    ((i * 37) % 101) / 100,
    i === 9 ? '' : ['Oslo', 'Tromsø', 'Bergen'][i % 3],
    2n ** 60n + BigInt(i % 4),
    i === 2 ? '' : i % 5 < 2,
    (i % 8) + (i % 3) * 2 + i / 16,
  ].join(),
);
writeFileSync(join(folder, 'same.csv'), ['when,day,count,size,price,town,code,wet,y', ...lines].join('\n'));
const TRAIN = '--target y --model ridge --out';
lanewise(`train same.csv ${TRAIN} csv.model`);
const fromCsv = lanewise('predict same.csv --model csv.model').stdout;

const FILES = [
  'plain.parquet',
  'snappy.parquet',
  'zstd.parquet',
  'int96.parquet',
  'lz4.feather',
  'zstd.feather',
  'stream.arrows',
];

it.each(FILES)('reads %s as the CSV file of the same cells', (file) => {
  expect(fromCsv.split('\n')).toHaveLength(62);
  expect(lanewise(`predict ${file} --model csv.model`)).toEqual({ status: 0, stdout: fromCsv, stderr: '' });
});

it.each(['snappy.parquet', 'lz4.feather'])('trains from %s, in a pipe, a model that predicts from CSV', (file) => {
  expect(jsonOf(`train - ${TRAIN} own.model`, bytesOf(file))).toMatchObject({
    rows: 60,
    columnsLeftOut: [{ column: 'tags', reason: 'not numbers, dates or text' }],
    dateColumns: [{ column: 'when' }, { column: 'day' }],
  });
  expect(lanewise('predict same.csv --model own.model').stdout).toBe(fromCsv);
});

it('reads LZ4 buffers of several blocks', () => {
  lanewise('train blocks.feather --target y --task regression --model linear --out line.model');
  expect(load(bytesOf('line.model')).predictOne({ x: 100 })).toBeCloseTo(300, 8);
});

it('applies --categorical and --missing to typed columns, and remembers them', () => {
  lanewise(`train zstd.parquet --categorical size --missing -3,Oslo ${TRAIN} a.model`);
  lanewise(`train same.csv --categorical size --missing -3,Oslo ${TRAIN} b.model`);
  const { stdout } = lanewise('predict same.csv --model b.model');
  expect(stdout).not.toBe(fromCsv);
  expect(lanewise('predict same.csv --model a.model').stdout).toBe(stdout);
  const [one, other] = ['same.csv', 'zstd.feather'].map(
    (file) => jsonOf(`predict ${file} --model b.model`).predictions,
  );
  expect(other).toEqual(one);
});

describe('refuses', () => {
  writeFileSync(join(folder, 'huge.parquet'), '');
  truncateSync(join(folder, 'huge.parquet'), 2 ** 30 + 1);
  writeFileSync(join(folder, 'text.parquet'), 'x,y\n1,2\n3,4\n');
  writeFileSync(join(folder, 'empty.arrow'), '');
  writeFileSync(join(folder, 'cut.parquet'), bytesOf('zstd.parquet').subarray(0, 3000));
  writeFileSync(join(folder, 'cut.feather'), bytesOf('lz4.feather').subarray(0, 3000));
  writeFileSync(join(folder, 'cut.arrows'), bytesOf('stream.arrows').subarray(0, 3000));

  it.each([
    ['huge.parquet', 1, /the limit is 1 GiB/],
    ['too-many-cells.parquet', 1, /16,777,216 × 9 cells; the limit is 134,217,728/],
    ['too-many-rows.feather', 1, /33,554,433 rows; the limit is 33,554,432/],
    ['text.parquet', 1, /Parquet file is damaged/],
    ['empty.arrow', 1, /Arrow file is empty/],
    ['cut.parquet', 1, /Parquet file is damaged/],
    ['cut.feather', 1, /Arrow file is damaged.*cut short/],
    ['cut.arrows', 1, /Arrow file is damaged/],
    ['zstd.parquet --encoding latin1', 2, /--encoding is for CSV files/],
    ['zstd.parquet --drop twon', 2, /"twon".*"town"/],
    ['zstd.parquet --group tags', 1, /"tags" is not numbers, dates or text/],
  ])('%s', (line, code, message) => {
    const { status, stderr } = lanewise(`compare ${line} --target y`);
    expect([status, stderr]).toEqual([code, expect.stringMatching(message)]);
  });
});

it.each(['plain.parquet', 'snappy.parquet', 'lz4.feather', 'stream.arrows'])(
  'reads %s with altered bytes, or says in one line why not',
  (file) => {
    const random = new Random(1);
    for (let round = 0; round < Number(process.env.LANEWISE_FUZZ ?? 5); round++) {
      const bytes = bytesOf(file);
      for (let k = 0; k < 3; k++) bytes[random.below(bytes.length)] = random.below(256);
      writeFileSync(join(folder, `altered-${file}`), bytes);
      const { status, stdout, stderr } = lanewise(`predict altered-${file} --model csv.model`);
      if (status === 0) expect(stdout).toMatch(/,prediction\n/);
      else {
        const last =
          /(^|\n)lanewise: (The \w+ file is damaged|The (file|column|model|date)|Two columns|Row \d+)[^\n]*\n$/;
        expect([status, stdout, stderr]).toEqual([1, '', expect.stringMatching(last)]);
      }
    }
  },
  120_000,
);
