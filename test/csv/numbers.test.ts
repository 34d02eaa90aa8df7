import fc from 'fast-check';
import { afterEach, beforeEach, describe, expect, it } from 'vitest';
import { readCsv } from '../../src/csv/index.js';
import { configure, LanewiseError } from '../../src/index.js';
import { collectWarnings, expectError } from '../support/helpers.js';

let warnings: string[];
beforeEach(() => {
  warnings = collectWarnings();
});
afterEach(() => configure({ onWarning: null }));

const columnOf = (cells, options = {}) =>
  readCsv(`v;n\n${cells.map((cell) => `${cell};1`).join('\n')}`, options).X.map(({ v }) => v);

describe('a column that shows its marks', () => {
  it.each([
    ['$1,234.50|$7|-$0.25|$1,000', [1234.5, 7, -0.25, 1000]],
    ['12,00 €|1.234,50 €|1.000 €', [12, 1234.5, 1000]],
    ['12%|0.7%|-3 %|0', [0.12, 0.007, -0.03, 0]],
    ['(45.00)|45.00|($1,200.00)|3.00-', [-45, 45, -1200, -3]],
    ['1,234,567|1,234|12', [1234567, 1234, 12]],
    ['1.234.567|-1.234|12', [1234567, -1234, 12]],
    ['1 234,5|12\u202f000|1\u00a0000', [1234.5, 12000, 1000]],
    ["1'234.5|12’000", [1234.5, 12000]],
    ['₹1,23,456|₹12,34,56,789.5', [123456, 123456789.5]],
    ['1.5|None|<NA>|2|3', [1.5, null, null, 2, 3]],
  ])('is numbers: %s', (cells, values) => expect([columnOf(cells.split('|')), warnings]).toEqual([values, []]));

  it("may have other marks than the file's other columns", () => {
    expect(readCsv('a,b\n"$1,234.50","12,00 €"').X).toEqual([{ a: 1234.5, b: 12 }]);
  });
});

describe('a column that does not', () => {
  it.each([
    ['1,234|12,345|7', ',', [1234, 12345, 7]],
    ['$1,234|$950', ',', [1234, 950]],
    ['1.234 €|950 €', '.', [1234, 950]],
    ['1,234|1234.5', ',', [1234, 1234.5]],
    ['1,234|5', '.', [1.234, 5]],
    ['1,234|5', ' ', [1.234, 5]],
  ])('asks for thousands: %s', (cells, thousands, values) => {
    expectError(() => columnOf(cells.split('|')), 'INVALID_DATA', /Line 2, column "v".*thousands \(--thousands\)/);
    expect(columnOf(cells.split('|'), { thousands })).toEqual(values);
  });

  it.each(['12%|12', '$1|£1', '1.5|2.5|1,5', '1,23,4|5|6', '(5|6', '(-5)|6', '1 000|2,000.5', '$9007199254740993|$1'])(
    'is refused: %s',
    (cells) => expectError(() => columnOf(cells.split('|')), 'INVALID_DATA', /Line \d, column "v"/),
  );

  it('cannot have one mark for both', () =>
    expectError(() => columnOf(['1'], { decimal: ',', thousands: ',' }), 'INVALID_OPTION', /cannot both be/));
});

describe('text that may be meant as numbers', () => {
  it.each(['12 kr|1 300,50 kr', 'USD 12|USD 7.50', '5kg|7.5kg', 'kr 12|kr 13', '$(45.00)|$3.00', '1|None|1'])(
    'is announced: %s',
    (cells) => {
      expect(columnOf(cells.split('|'))).toEqual(cells.split('|'));
      expect(warnings).toEqual([expect.stringMatching(/Line \d, column "v".*read as text/)]);
    },
  );

  it.each(['A1|A2', '9th|10th', 'Room 12|Room 14', '12A|12B', 'None|Some'])('is not: %s', (cells) =>
    expect([columnOf(cells.split('|')), warnings]).toEqual([cells.split('|'), []]),
  );
});

describe('for any cells', () => {
  const digits = (maxLength, minLength = 1) =>
    fc.string({ unit: fc.constantFrom(...'0123456789'), minLength, maxLength, size: 'max' });
  const whole = (most) => digits(most).map((text) => String(BigInt(text)));
  const numeral = fc
    .tuple(fc.constantFrom('', '', '-', ' ', '+'), whole(6), digits(24, 0), fc.constantFrom('', '', '', 'e-7', 'E+02'))
    .map(([sign, before, after, power]) => `${sign}${before}${after && `.${after}`}${power}`);
  const doubles = fc.double({ min: -1e6, max: 1e6, noNaN: true }).map(String);
  const numerals = fc.array(fc.oneof(numeral, doubles), { minLength: 1, maxLength: 60, size: 'max' });
  const orError = (read) => {
    try {
      return read();
    } catch (error) {
      if (error instanceof LanewiseError) return undefined;
      throw error;
    }
  };

  it('a numeral has the value that Number gives it, and keeps its spelling in a column of text', () => {
    fc.assert(
      fc.property(numerals, (cells) => {
        expect(columnOf(cells, { decimal: '.' })).toEqual(cells.map(Number));
        const commas = cells.map((cell) => cell.replace('.', ','));
        expect(columnOf(commas, { decimal: ',' })).toEqual(cells.map(Number));
        expect(columnOf([...commas, '" x"'], { categorical: ['v'] }).map((cell) => cell.trim())).toEqual(
          [...commas, 'x'].map((cell) => cell.trim()),
        );
      }),
      { seed: 1, numRuns: 300 },
    );
  });

  it('a numeral halfway between two doubles goes to the even one', () => {
    // Doubles are 1/16 apart here, so each odd 32nd is a tie; the first two need all 19 digits but are none.
    const cells = ['281474976710656.0312', '281474976710656.0313', '562949953421312.0625', '562949953421312.1875'];
    expect(columnOf(cells)).toEqual([2 ** 48, 2 ** 48 + 1 / 16, 2 ** 49, 2 ** 49 + 1 / 4]);
  });

  it('amounts in one style have their values, or are refused', () => {
    const style = fc.record({
      marks: fc.constantFrom('.,', ',.', ', ', ".'", '.', ','),
      dress: fc.constantFrom('#', '$#', '# €', 'R$ #', '#%'),
      minus: fc.constantFrom('-#', '−#', '(#)', '#-'),
    });
    const amounts = fc.array(fc.tuple(fc.boolean(), whole(8), digits(4, 0)), { minLength: 1, maxLength: 4 });
    let read = 0;
    fc.assert(
      fc.property(style, amounts, ({ marks: [decimal, thousands = ''], dress, minus }, parts) => {
        const cells = parts.map(([isNegative, before, after]) => {
          const body = before.replace(/\B(?=(\d{3})+$)/g, thousands) + (after && decimal + after);
          return (isNegative ? minus : '#').split('#').join(dress.split('#').join(body));
        });
        const values = parts.map(([isNegative, before, after]) =>
          Number(`${isNegative ? '-' : ''}${before}.${after}e${dress === '#%' ? -2 : 0}`),
        );
        const found = orError(() => columnOf(cells));
        if (found) expect(found).toEqual(values);
        read += found ? 1 : 0;
        expect(columnOf(cells, { decimal, thousands: thousands || undefined })).toEqual(values);
      }),
      { seed: 2, numRuns: 1500 },
    );
    expect(read).toBeGreaterThan(1200);
  });

  it('junk is text as written, a number with its own digits, or refused', () => {
    const junk = fc.string({ unit: fc.constantFrom(..."01123599.,,.-+−()$€% 'e"), minLength: 1, maxLength: 9 });
    const significant = (text) => text.replace(/e.*|\D/g, '').replace(/^0+|0+$/g, '');
    fc.assert(
      fc.property(fc.array(junk, { minLength: 1, maxLength: 2 }), (cells) => {
        for (const [row, value] of orError(() => columnOf(cells, { header: true }))?.entries() ?? []) {
          if (typeof value !== 'number') expect(cells.map((cell) => cell.trim() || null)).toContain(value);
          else if (!/e-\d{3}/.test(cells[row])) expect(significant(String(value))).toBe(significant(cells[row]));
        }
      }),
      { seed: 3, numRuns: 3000 },
    );
  });
});

it.each(['1.234\n12.000 €', '12.000 €\n1.234'])('doubts money such as 12.000 € on any line (%#)', (cells) => {
  expect(() => readCsv(`price,n\n${cells.replace(/$/gm, ',1')}`)).toThrow(/column "price".*thousands/);
});
