// Bundles src/ and the compiled kernels into dist/.

import { execFileSync } from 'node:child_process';
import { copyFileSync, rmSync } from 'node:fs';
import { build } from 'esbuild';

rmSync('dist', { recursive: true, force: true });
await build({
  entryPoints: ['src/index.ts', 'src/datasets/index.ts', 'src/stats/index.ts'],
  outbase: 'src',
  outdir: 'dist',
  bundle: true,
  splitting: true,
  format: 'esm',
  target: 'es2022',
  // Not the `binary` loader, which decodes at import.
  loader: { '.wasm': 'base64', '.stamp': 'text' },
});
copyFileSync('build/lanewise.wasm', 'dist/lanewise.wasm');
// These are bundled in, so their licences travel with them.
copyFileSync('node_modules/assemblyscript/LICENSE', 'dist/LICENSE.assemblyscript-loader');
for (const name of ['betainc', 'gammainc']) {
  for (const file of ['LICENSE', 'NOTICE'])
    copyFileSync(`node_modules/@stdlib/math-base-special-${name}/${file}`, `dist/${file}.stdlib-${name}`);
}
execFileSync(process.execPath, ['node_modules/typescript/bin/tsc'], { stdio: 'inherit' });
