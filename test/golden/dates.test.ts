import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { DateFeatures } from '../../src/index.js';

const { cases } = JSON.parse(readFileSync(new URL('dates.json', import.meta.url), 'utf8'));

describe.each(cases)('DateFeatures in $timeZone', ({ timeZone, ofInstants, written, ofWritten }) => {
  const partsOf = (cells) => new DateFeatures({ timeZone }).fitTransform(cells.map((cell) => [cell])).toArray();

  it('gives the parts of instants that pandas gives', () => {
    const dates = ofInstants.map(([time]) => new Date(time));
    expect(partsOf(dates)).toEqual(ofInstants);
    expect(partsOf(dates.map((date) => date.toISOString()))).toEqual(ofInstants);
  });

  it('places times without an offset as pandas does', () => {
    expect(partsOf(written)).toEqual(ofWritten);
  });
});
