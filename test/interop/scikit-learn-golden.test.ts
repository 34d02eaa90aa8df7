import { describe, it } from 'vitest';
import { readGolden, rowsOf } from './golden.js';
import { checkMutations } from './mutations.js';
import { checkCase } from './scikit-learn.js';

const goldens = ['1.3', '1.9'].map((version) => readGolden(`scikit-learn-${version}.json.gz`));

describe.each(goldens)('scikit-learn $version', ({ cases }) => {
  it.each(cases)('$name', checkCase);
});

it('refuses or serves 10,000 mutations', () => {
  const files = goldens[1].cases
    .filter(({ name, outputs }) => outputs && !/^\w+$/.test(name))
    .map((golden) => ({ contents: golden.contents, X: rowsOf(golden).slice(12, 24) }));
  checkMutations(files);
});
