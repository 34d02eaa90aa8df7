import { readFileSync } from 'node:fs';
import { buildSync } from 'esbuild';
import { expect, it } from 'vitest';
import { bundleKilobytes } from '../../bench/bundle-size.js';
import { ROOT } from '../support/helpers.js';

it('keeps bundles within their limits', () => {
  expect(bundleKilobytes('{ KNeighborsClassifier }')).toBeLessThan(60);
  expect(bundleKilobytes('*')).toBeLessThan(130);
});

it('leaves unused estimators out of a bundle', () => {
  const stdin = { contents: "export { NearestNeighbors } from 'lanewise';", resolveDir: ROOT };
  const [{ text }] = buildSync({ stdin, bundle: true, minify: true, format: 'esm', write: false }).outputFiles;
  expect(text.match(/"\w+(Classifier|Regressor|Neighbors)"/g)).toEqual(['"NearestNeighbors"', '"NearestNeighbors"']);
});

it('needs no script and no other package to be installed', () => {
  const { scripts, dependencies } = JSON.parse(readFileSync(`${ROOT}/package.json`, 'utf8'));
  expect(Object.keys(scripts).filter((name) => name.endsWith('install'))).toEqual([]);
  expect(dependencies).toBeUndefined();
});
