import { afterEach, describe, expect, it, vi } from 'vitest';
import { LanewiseError } from '../../src/core/errors.js';
import { looksLikeDate, readDates } from '../../src/csv/dates.js';

const read = (cells, order?) => readDates(cells, order, (index) => `Line ${index + 2}, column "when"`);
const iso = (cells, order?) => Array.from(read(cells, order).times, (time) => new Date(time).toISOString());

afterEach(() => vi.unstubAllEnvs());

describe('spellings of a date', () => {
  const days = `2021-04-25|2021/04/25|2021/4/25|2021.04.25|25/04/2021|4/25/21|25/04/21|25.04.2021|25. 4. 2021|25-04-2021
    |25 Apr 2021|25 APRIL 2021|Apr 25 2021|april 25, 2021|Apr. 25th, 2021|25-Apr-21|25APR2021|2021-Apr-25
    |Sun, 25 Apr 2021|Sunday, April 25, 2021|25th of April 2021`.split(/\s*\|/);
  const times = [
    ['', '25T00:00:00.000'],
    [' 14:30', '25T14:30:00.000'],
    ['T14:30:05Z', '25T14:30:05.000'],
    [' 4:30:05.25', '25T04:30:05.250'],
    [' 14:30:05,123987', '25T14:30:05.123'],
    [', 2:30:05\u202fPM', '25T14:30:05.000'],
    [' 12:05 am', '25T00:05:00.000'],
    [' at 12 p.m.', '25T12:00:00.000'],
    [' 14:30 UTC', '25T14:30:00.000'],
    [' 01:30:00+05:45', '24T19:45:00.000'],
    [' 14:30:00 -0330', '25T18:00:00.000'],
    [' 14:30:00+02', '25T12:30:00.000'],
    [' 14:30:00 GMT+0200 (Central European Summer Time)', '25T12:30:00.000'],
    [' 24:00', '26T00:00:00.000'],
    [' +02:00', '24T22:00:00.000'],
    ['-02:00', '25T02:00:00.000'],
    [' UTC', '25T00:00:00.000'],
  ];

  it.each(days)('reads %s with or without a time and an offset', (day) => {
    for (const [time, expected] of times) {
      expect(iso([day + time]), day + time).toEqual([`2021-04-${expected}Z`]);
      expect(looksLikeDate(day + time), day + time).toBe(true);
    }
  });

  it('takes no number, version or id for a date', () => {
    const others = `20210425|2021|1619308800|3.14|1.2.3|10.12.14|2021.4.1|192.168.1.1|555-12-3456|12-34-56|1234-56-78
      |2011-12|2021-04-25-0100|1/2|1/2/3|12:30|May|Marble 12 2021|12DEC34|due 2021-04-25|`.split(/\s*\|/);
    expect(others.filter(looksLikeDate)).toEqual([]);
  });

  it('reads a doubtful spelling when it is asked to', () => {
    expect(iso(['20210425', '25.04.21', '2021-04', 'Apr 2021', '20210425T143005Z'])).toEqual(
      ['25T00:00:00', '25T00:00:00', '01T00:00:00', '01T00:00:00', '25T14:30:05'].map((end) => `2021-04-${end}.000Z`),
    );
    expect(iso(['03042021'], 'dmy')).toEqual(['2021-04-03T00:00:00.000Z']);
  });

  it('puts years of two digits from 1969 to 2068, and leaves those of four', () => {
    const years = iso(['1/31/68', '1/31/69', '1/31/0050', '0050-01-31']).map((date) => date.slice(0, 4));
    expect(years).toEqual(['2068', '1969', '0050', '0050']);
  });

  it.each(['America/New_York', 'Pacific/Apia'])('reads the hours and days that %s skipped', (zone) => {
    vi.stubEnv('TZ', zone);
    expect(new Date(0).getTimezoneOffset()).not.toBe(0);
    expect(iso(['14/03/2021 02:30', '2021-03-14T02:30', '30 Dec 2011'])).toEqual([
      '2021-03-14T02:30:00.000Z',
      '2021-03-14T02:30:00.000Z',
      '2011-12-30T00:00:00.000Z',
    ]);
  });

  it.each(
    `2021-02-29|1900-02-29|31/04/2021|13/13/2021|2021-00-10|30 Feb 2020|2021-04-25 24:01|2021-04-25T10:60
    |25/04/2021 13:00 PM|25/04/2021 10:00:61|2021-04-25T10:00+24:00|25/04/2021 10:00+01:60`.split(/\s*\|/),
  )('refuses %s, which does not exist', (cell) => {
    expect(() => read(['2021-01-01', cell])).toThrow(/^Line 3, column "when": .* does not exist/);
  });

  it('refuses words, and zones that are known only by their initials', () => {
    for (const cell of ['soon', '2021-04-25 10:00 CST']) expect(() => read([cell])).toThrow(/Line 2.*is not a date/);
  });
});

describe('the order of day and month', () => {
  it('is settled by any cell of the column', () => {
    expect(iso(['03/04/2021', '25/04/2021'])[0]).toMatch('2021-04-03');
    expect(iso(['03/04/2021', '04/25/2021'])[0]).toMatch('2021-03-04');
    const shown = ['25/04/21', '4/25/21', '99/04/25', '2021-04-25', '25 Apr 2021', '1/1/2020'];
    expect(shown.map((cell) => read([cell]).order)).toEqual(['dmy', 'mdy', 'ymd', undefined, undefined, undefined]);
  });

  it('must be given if they could be swapped throughout', () => {
    const cells = ['01/01/2021', '03/04/2021', '2021-04-25'];
    expect(() => read(cells)).toThrow(/^Line 3, column "when".*dates: \{ column: 'dmy' \}.*--date-order/);
    expect(iso(cells, 'mdy').map((date) => date.slice(5, 10))).toEqual(['01-01', '03-04', '04-25']);
  });

  it('must be given if a short year may well come first', () => {
    expect(() => read(['21-04-25'])).toThrow(/day first or year first/);
    expect(() => read(['21/04/25', '21/04/26'])).toThrow(/day first or year first/);
    expect(iso(['21/04/25', '21-Apr-25'], 'ymd')).toEqual(Array(2).fill('2021-04-25T00:00:00.000Z'));
  });

  it('is the same in every cell', () => {
    expect(() => read(['25/04/2021', '1/2/2021', '04/26/2021'])).toThrow(/^Line 4.*cannot be read day first/);
    expect(() => read(['25/04/2021'], 'mdy')).toThrow(/^Line 2.*the order given \('mdy'\)/);
  });
});

describe('random dates', () => {
  let state = 17;
  const below = (n) => {
    state = (state * 48271) % 2147483647;
    return state % n;
  };
  const pick = (list) => list[below(list.length)];
  const two = (n) => String(n).padStart(2, '0');
  const NAMES = 'Jan February MAR april May June jul August Sept Oct November dec'.split(' ');
  const lengthOf = (y, m) =>
    m === 2 ? 28 + Number(y % 4 === 0 && (y % 100 !== 0 || y % 400 === 0)) : 30 + ((m + (m >> 3)) & 1);

  /** Counts the days one year and one month at a time, with no use of Date. */
  function daysSince1970(y, m, d) {
    let days = d - 1;
    for (let k = Math.min(y, 1970); k < Math.max(y, 1970); k++) days += Math.sign(y - 1970) * (337 + lengthOf(k, 2));
    for (let k = 1; k < m; k++) days += lengthOf(y, k);
    return days;
  }

  const STYLES = [
    ['ymd', (y, m, d) => `${y}-${two(m)}-${two(d)}`],
    ['ymd', (y, m, d) => `${y}/${m}/${d}`],
    ['dmy', (y, m, d) => `${two(d)}/${two(m)}/${y}`],
    ['dmy', (y, m, d) => `${d}.${m}.${y}`],
    ['mdy', (y, m, d) => `${m}/${d}/${y}`],
    ['dmy', (y, m, d) => `${d}-${NAMES[m - 1]}-${y}`],
    ['mdy', (y, m, d) => `${NAMES[m - 1]} ${d}, ${y}`],
  ];

  function draw(write) {
    const [y, m, d] = [1890 + below(220), 1 + below(12), 1 + below(31)];
    const [h, min, s, ms, east] = [below(24), below(60), below(60), below(1000), 15 * (below(105) - 48)];
    const [clock, time] = pick([
      ['', 0],
      [` ${two(h)}:${two(min)}`, (h * 60 + min) * 6e4],
      [`T${two(h)}:${two(min)}:${two(s)}.${String(ms).padStart(3, '0')}9`, (h * 60 + min) * 6e4 + s * 1000 + ms],
      [` ${h % 12 || 12}:${two(min)}:${two(s)} ${h < 12 ? 'AM' : 'pm'}`, (h * 60 + min) * 6e4 + s * 1000],
    ]);
    const size = Math.abs(east);
    const offset = `${pick(['', ' '])}${east < 0 ? '-' : '+'}${two(Math.floor(size / 60))}${pick(['', ':'])}${two(size % 60)}`;
    const [zone, shift] = clock && below(2) ? [offset, east * 6e4] : [clock && pick(['', 'Z', ' UTC']), 0];
    const expected = daysSince1970(y, m, d) * 864e5 + time - shift;
    return { cell: write(y, m, d) + clock + zone, expected, exists: d <= lengthOf(y, m), settles: d > 12 };
  }

  function attempt(cells, order?) {
    try {
      return Array.from(read(cells, order).times);
    } catch (error) {
      if (!(error instanceof LanewiseError)) throw error;
    }
  }

  it('are read rightly, and refused only if impossible or ambiguous', () => {
    for (let round = 0; round < 3000; round++) {
      const [order, write] = pick(STYLES);
      const drawn = Array.from({ length: 1 + below(4) }, () => draw(write));
      const cells = drawn.map(({ cell }) => cell);
      const expected = drawn.every(({ exists }) => exists) ? drawn.map((date) => date.expected) : undefined;
      expect(attempt(cells, order), cells.join('|')).toEqual(expected);
      const unaided = attempt(cells);
      if (unaided || drawn.some(({ settles }) => settles)) expect(unaided, cells.join('|')).toEqual(expected);
    }
  });

  it('give a whole time or a LanewiseError when damaged', () => {
    for (let round = 0; round < 5000; round++) {
      const { cell } = draw(pick(STYLES)[1]);
      const at = below(cell.length);
      const damaged = cell.slice(0, at) + pick([...'0139-/.:, TZ+ap', '']) + cell.slice(at + below(3));
      const times = attempt([damaged]);
      if (times) expect(Number.isInteger(times[0]), damaged).toBe(true);
      // The engine's own parser is a second opinion on what is still in its format.
      if (times && /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d+(Z|[+-]\d\d:\d\d)$/.test(damaged)) {
        expect(times[0], damaged).toBe(Date.parse(damaged));
      }
    }
  });
});
