// Gives src/ its binaries, for the build and for the tests.

import { readFileSync } from 'node:fs';
import { transformSync } from 'esbuild';

// Node 20 cannot import TypeScript.
const { code } = transformSync(readFileSync('src/backend/wasm/packing.ts'), { loader: 'ts' });
export const { pack } = await import(`data:text/javascript,${encodeURIComponent(code)}`);
