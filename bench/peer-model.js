import { existsSync, readFileSync } from 'node:fs';
import { CACHE } from './datasets.js';
import { importLanewise } from './library.js';

/** The options for a row that serves a peer's model: `{ model }`, imported from the file that the Python side has left. */
export async function withPeerModel({ name, imports }) {
  if (!imports) return undefined;
  const file = `${CACHE}/${name}.model`;
  if (!existsSync(file)) throw new Error(`${name} has no model yet. Run it once with --python.`);
  const { importModel } = await importLanewise('interop');
  return { model: importModel(readFileSync(file)) };
}
