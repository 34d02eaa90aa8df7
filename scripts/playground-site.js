import { copyFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { context } from 'esbuild';
import { loadMnist } from '../examples/mnist-data.js';

const SOURCE = fileURLToPath(new URL('../examples/playground', import.meta.url));
const SITE = fileURLToPath(new URL('../build/playground', import.meta.url));

function writeDigits(name, part, count) {
  const { images, labels } = loadMnist(part);
  writeFileSync(
    `${SITE}/${name}`,
    Buffer.concat([images.data.subarray(0, count * images.cols), labels.subarray(0, count)]),
  );
}

/** Builds the static site in build/playground, and serves it on loopback. */
export async function servePlayground(port) {
  mkdirSync(SITE, { recursive: true });
  copyFileSync(`${SOURCE}/index.html`, `${SITE}/index.html`);
  writeDigits('mnist-train.bin', 'train', 10_000);
  writeDigits('mnist-test.bin', 't10k', 100);
  const site = await context({
    entryPoints: [`${SOURCE}/main.ts`, `${SOURCE}/style.css`],
    outdir: SITE,
    bundle: true,
    minify: true,
    format: 'esm',
    target: 'es2022',
  });
  await site.rebuild();
  const served = await site.serve({ servedir: SITE, host: '127.0.0.1', port });
  return { url: `http://127.0.0.1:${served.port}/`, stop: () => site.dispose() };
}
