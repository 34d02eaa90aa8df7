import { fileURLToPath } from 'node:url';
import { gzipSync } from 'node:zlib';
import { buildSync } from 'esbuild';

/** The minified and gzipped size, in KB, of a bundle that imports `names` (`*` for all). */
export function bundleKilobytes(names, entry = 'index.js') {
  const { outputFiles } = buildSync({
    stdin: {
      contents: `export ${names} from '../dist/${entry}';`,
      resolveDir: fileURLToPath(new URL('.', import.meta.url)),
    },
    bundle: true,
    minify: true,
    format: 'esm',
    write: false,
  });
  return gzipSync(outputFiles[0].contents).length / 1000;
}
