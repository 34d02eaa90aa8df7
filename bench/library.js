// The build under test: this one, or the folder that LANEWISE_DIST names.

import { fileURLToPath, pathToFileURL } from 'node:url';

export const DIST = process.env.LANEWISE_DIST ?? fileURLToPath(new URL('../dist', import.meta.url));

export function importLanewise(entry = '.', dist = DIST) {
  return import(pathToFileURL(`${dist}/${entry}/index.js`));
}
