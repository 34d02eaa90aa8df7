import { describe, it } from 'vitest';
import { lightGbmReader } from '../../src/interop/lightgbm/read.js';
import { checkLeaves, checkOutputs, readGolden, rowsOf } from './golden.js';
import { checkMutations } from './mutations.js';

const goldens = [3, 4].map((major) => readGolden(`lightgbm-${major}.json.gz`));

describe.each(goldens)('LightGBM $version', ({ cases }) => {
  it.each(cases)('$name', (golden) => {
    const given = { ...golden, X: rowsOf(golden) };
    checkLeaves({ ...given, reader: lightGbmReader, nodeOf: (leaf, { left }) => (left.length - 1) / 2 + leaf });
    checkOutputs(given);
  });
});

it('refuses or serves 10,000 mutations', () => {
  const files = goldens
    .flatMap(({ cases }) => cases)
    .filter(({ name }) => /^(binary|multiclassova|rf|one leaf|integer|ordered|numbers with)/.test(name))
    // Without the parameters, which are not read and would take half of the mutations.
    .map((golden) => ({
      contents: golden.contents.replace(/(?<=\nparameters:).*(?=\nend of parameters)/s, ''),
      X: rowsOf(golden).slice(8, 16),
    }));
  checkMutations(files);
}, 120_000);
