// Bundles src/ and the compiled kernels into dist/.

import { execFileSync } from 'node:child_process';
import { copyFileSync, readFileSync, rmSync } from 'node:fs';
import { build } from 'esbuild';

// Not the `binary` loader, which decodes at import.
const common = { bundle: true, target: 'es2022', loader: { '.wasm': 'base64', '.stamp': 'text' } };

/** Makes every entry point reach all of the main one, which then stays one chunk: each file slows an import by 1 ms. */
const oneSharedChunk = {
  name: 'one-shared-chunk',
  setup: ({ onLoad }) =>
    onLoad({ filter: /src.(datasets|stats|parallel|csv|cli).index\.ts$/ }, ({ path }) => ({
      contents: `${readFileSync(path, 'utf8')}export {} from '../index.js';`,
      loader: 'ts',
    })),
};

await build({ ...common, entryPoints: ['src/parallel/worker.ts'], outfile: 'build/worker.txt', minify: true });
rmSync('dist', { recursive: true, force: true });
await build({
  ...common,
  entryPoints: ['', 'datasets/', 'stats/', 'parallel/', 'csv/', 'cli/'].map((folder) => `src/${folder}index.ts`),
  outbase: 'src',
  outdir: 'dist',
  splitting: true,
  plugins: [oneSharedChunk],
  format: 'esm',
  external: ['node:*'],
  define: { LANEWISE_VERSION: JSON.stringify(JSON.parse(readFileSync('package.json', 'utf8')).version) },
});
copyFileSync('build/lanewise.wasm', 'dist/lanewise.wasm');
// These are bundled in, so their licences travel with them.
copyFileSync('node_modules/assemblyscript/LICENSE', 'dist/LICENSE.assemblyscript-loader');
copyFileSync('node_modules/papaparse/LICENSE', 'dist/LICENSE.papaparse');
for (const name of ['betainc', 'gammainc']) {
  for (const file of ['LICENSE', 'NOTICE'])
    copyFileSync(`node_modules/@stdlib/math-base-special-${name}/${file}`, `dist/${file}.stdlib-${name}`);
}
execFileSync(process.execPath, ['node_modules/typescript/bin/tsc'], { stdio: 'inherit' });
