// What a Next edge route needs of the package. Next compiles a .wasm file, and does not try to link its imports, only
// if the path ends in ?module after the exports map has been applied.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { expect, it } from 'vitest';
import { ROOT, runFresh } from '../support/helpers.js';

/** The .wasm files that importing `specifier` reaches, each with its query. */
async function wasmReached(specifier, conditions) {
  const reached = [];
  const record = ({ path, suffix }) => {
    reached.push(path + suffix);
    return { contents: readFileSync(path), loader: 'binary' };
  };
  await build({
    stdin: { contents: `export { default } from ${JSON.stringify(specifier)};`, resolveDir: ROOT },
    bundle: true,
    write: false,
    conditions,
    plugins: [{ name: 'record', setup: ({ onLoad }) => onLoad({ filter: /\.wasm$/ }, record) }],
  });
  return reached;
}

const FILE = join(ROOT, 'dist/lanewise.wasm');

it.each(['lanewise/lanewise.wasm?module', 'lanewise/lanewise.wasm'])('leads %s to a compiled module', async (name) => {
  // Node applies the map as strictly as Next does. esbuild would pass the query on.
  const url = runFresh(`console.log(JSON.stringify(import.meta.resolve('${name}')));`, ['--conditions=edge-light']);
  expect(await wasmReached(fileURLToPath(url), [])).toEqual([`${FILE}?module`]);
});

it.each([[[]], [['workerd', 'edge-light']]])('leaves the file as it is under the conditions %j', async (conditions) => {
  expect(await wasmReached('lanewise/lanewise.wasm', conditions)).toEqual([FILE]);
});
