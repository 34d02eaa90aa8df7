// Compiles assembly/ to build/: a module for each family, the two probes, and lanewise.wasm, which has all families.
// Their layout goes to build/layout/. Families named as arguments are compiled alone, which is quicker while tuning,
// but leaves the layout and lanewise.wasm as they were.

import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import asc from 'assemblyscript/asc';
import { stamped } from './build-embed.js';
import { LayoutWriter } from './build-layout.js';

async function compile(entry, name, target = 'standard', transforms = []) {
  const args = [`assembly/${entry}.ts`, '--target', target, '--outFile', `build/${name}.wasm`];
  const { error } = await asc.main(args, { stdout: process.stdout, stderr: process.stderr, transforms });
  if (error) throw error;
}

const named = process.argv.slice(2);
const families =
  named.length > 0 ? named : readdirSync('assembly').filter((name) => !name.includes('.') && name !== 'core');
for (const family of families) await compile(`${family}/index`, family);
if (named.length > 0) process.exit();
await compile('probe', 'probe');
// The second has every file but one, and writes over what the first compiled only in part.
rmSync('build/layout', { recursive: true, force: true });
await compile('relaxed', 'relaxed', 'relaxed', [LayoutWriter]);
await compile('index', 'lanewise', 'standard', [LayoutWriter]);

// The stamp lets `configure` refuse a precompiled module from another release.
const digest = createHash('sha256').update(readFileSync('build/lanewise.wasm')).digest('hex');
const stamp = `lanewise-${digest.slice(0, 16)}`;
writeFileSync('build/lanewise.wasm', stamped(readFileSync('build/lanewise.wasm'), stamp));
writeFileSync('build/lanewise.stamp', stamp);
