// Times one row in Chromium against its native peers, and prints the results as JSON: node bench/chromium.js ROW PYTHON [quick]

import { createReadStream } from 'node:fs';
import { createServer } from 'node:http';
import { basename } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { launchChromium } from '../scripts/chromium.js';
import { againstNative } from './contest.js';
import { CACHE, loadDataset } from './datasets.js';
import { startNative } from './native.js';
import { findRow } from './rows/index.js';

const [name, python, mode] = process.argv.slice(2);
const row = findRow(name);

/** The rows need Node only to load their JavaScript peers, which do not run here. */
const withoutNode = {
  name: 'without-node',
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^node:module$/ }, ({ path }) => ({ path, namespace: 'absent' }));
    onLoad({ filter: /./, namespace: 'absent' }, () => ({ contents: 'export const createRequire = () => null;' }));
  },
};
const { outputFiles } = await build({
  entryPoints: [fileURLToPath(new URL('page.js', import.meta.url))],
  bundle: true,
  format: 'esm',
  write: false,
  define: { 'process.versions.node': '""' },
  plugins: [withoutNode],
});

const server = createServer(({ url }, response) => {
  if (url.startsWith(`/${row.dataset}.`)) createReadStream(`${CACHE}/${basename(url)}`).pipe(response);
  else if (url === '/page.js') response.setHeader('content-type', 'text/javascript').end(outputFiles[0].text);
  else response.setHeader('content-type', 'text/html').end('<script type="module" src="/page.js"></script>');
});
await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
const browser = await launchChromium();
const page = await browser.newPage();
await page.goto(`http://127.0.0.1:${server.address().port}/`);
const answer = await page.evaluate((own) => globalThis.prepare(own), name);
const time = () => page.evaluate(() => globalThis.time());
const natives = await startNative(python, row);
const outcome = await againstNative(
  natives,
  row,
  loadDataset(row.dataset),
  answer,
  time,
  mode === 'quick' ? 6 : undefined,
);
console.log(JSON.stringify({ ...outcome, runtime: `Chromium ${browser.version()}` }));
await browser.close();
server.close();
