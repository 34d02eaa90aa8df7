// Bundles src/ and the compiled kernels into dist/. `--no-types` leaves out the slowest step.

import { execFileSync } from 'node:child_process';
import { copyFileSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { build } from 'esbuild';
import { pack } from './build-embed.js';
import { thirdPartyNotices } from './build-notices.js';

/**
 * The loader wraps each instance in helpers for managed objects, which the kernels do not have and we do not read.
 * Without that one call, 2 KB of every bundle falls away.
 */
const leanLoader = {
  name: 'lean-loader',
  setup: ({ onLoad }) =>
    onLoad({ filter: /@assemblyscript.loader.index\.js$/ }, ({ path }) => ({
      contents: readFileSync(path, 'utf8').replaceAll('postInstantiate(extended, instance)', 'instance.exports'),
    })),
};

/** The `binary` loader would decode at import, and its base64 gzips badly. */
const wasmAsText = {
  name: 'wasm-as-text',
  setup: ({ onLoad }) =>
    onLoad({ filter: /\.wasm$/ }, ({ path }) => ({ contents: pack(readFileSync(path)), loader: 'text' })),
};

const define = { LANEWISE_VERSION: JSON.stringify(JSON.parse(readFileSync('package.json', 'utf8')).version) };
const common = {
  define,
  bundle: true,
  metafile: true,
  target: 'es2022',
  loader: { '.stamp': 'text' },
  plugins: [leanLoader, wasmAsText],
};

/** Makes every entry point reach all of the main one, which then stays one chunk: each file slows an import by 1 ms. */
const oneSharedChunk = {
  name: 'one-shared-chunk',
  setup: ({ onLoad }) =>
    onLoad({ filter: /src.(datasets|stats|parallel|csv|cli).index\.ts$/ }, ({ path }) => ({
      contents: `${readFileSync(path, 'utf8')}export {} from '../index.js';`,
      loader: 'ts',
    })),
};

function escaped(character) {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
}

const worker = await build({
  ...common,
  entryPoints: ['src/parallel/worker.ts'],
  outfile: 'build/worker.txt',
  minify: true,
});
rmSync('dist', { recursive: true, force: true });
const library = await build({
  ...common,
  entryPoints: ['', 'datasets/', 'stats/', 'parallel/', 'csv/', 'cli/'].map((folder) => `src/${folder}index.ts`),
  outbase: 'src',
  outdir: 'dist',
  splitting: true,
  plugins: [leanLoader, wasmAsText, oneSharedChunk],
  format: 'esm',
  external: ['node:*'],
});
// The command runs this in a process of its own, and only for a Parquet or Arrow file.
const decoder = await build({
  ...common,
  entryPoints: ['src/cli/columnar/decoder.ts'],
  outfile: 'dist/cli/decoder.js',
  format: 'esm',
  external: ['node:*'],
});
// esbuild leaves comments as they are, and one character beyond ASCII makes Node decode a file slowly: 2 ms at import.
for (const path of Object.keys(library.metafile.outputs)) {
  const text = readFileSync(path, 'utf8');
  writeFileSync(
    path,
    text.replace(/^ *(\/\/|\/?\*).*/gm, (comment) => comment.replace(/[\u0080-\uffff]/g, escaped)),
  );
}
copyFileSync('build/worker.txt', 'dist/parallel/worker.js');
copyFileSync('build/lanewise.wasm', 'dist/lanewise.wasm');
// Next gives a compiled module only for a path that ends in ?module, and an exports map does not pass a query on.
writeFileSync('dist/wasm-module.js', "export { default } from './lanewise.wasm?module';\n");
writeFileSync('dist/wasm-module.d.ts', 'declare const wasmModule: object;\nexport default wasmModule;\n');
writeFileSync('dist/THIRD-PARTY-NOTICES.txt', thirdPartyNotices([worker.metafile, library.metafile, decoder.metafile]));
if (!process.argv.includes('--no-types'))
  execFileSync(process.execPath, ['node_modules/typescript/bin/tsc'], { stdio: 'inherit' });
