// Compiles assembly/ to build/standard.wasm and build/relaxed.wasm.

import { createHash } from 'node:crypto';
import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import asc from 'assemblyscript/asc';

async function compile(entry, target) {
  const { error } = await asc.main([entry, '--target', target], { stdout: process.stdout, stderr: process.stderr });
  if (error) throw error;
}

/** A custom section with no content. Its name is short enough for one-byte lengths. */
function emptySection(name) {
  return Buffer.concat([Buffer.of(0, name.length + 1, name.length), Buffer.from(name)]);
}

await compile('assembly/index.ts', 'standard');
await compile('assembly/relaxed.ts', 'relaxed');

// The stamp lets `configure` refuse a precompiled module from another release.
const digest = createHash('sha256').update(readFileSync('build/standard.wasm')).digest('hex');
const stamp = `lanewise-${digest.slice(0, 16)}`;
appendFileSync('build/standard.wasm', emptySection(stamp));
writeFileSync('build/standard.stamp', stamp);
