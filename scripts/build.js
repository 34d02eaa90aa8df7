// Bundles src/ and the compiled kernels into dist/.

import { execFileSync } from 'node:child_process';
import { copyFileSync, rmSync } from 'node:fs';
import { build } from 'esbuild';

rmSync('dist', { recursive: true, force: true });
await build({
  entryPoints: ['src/index.ts', 'src/datasets/index.ts'],
  outbase: 'src',
  outdir: 'dist',
  bundle: true,
  splitting: true,
  format: 'esm',
  target: 'es2022',
  // Not the `binary` loader, which decodes at import.
  loader: { '.wasm': 'base64', '.stamp': 'text' },
});
copyFileSync('build/standard.wasm', 'dist/lanewise.wasm');
// The loader is bundled in, so its licence travels with it.
copyFileSync('node_modules/assemblyscript/LICENSE', 'dist/LICENSE.assemblyscript-loader');
execFileSync(process.execPath, ['node_modules/typescript/bin/tsc'], { stdio: 'inherit' });
