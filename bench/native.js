import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { CACHE } from './datasets.js';

/** Starts a row's native peers in Python. `run(peer)` gives the time and the answer of one run. */
export async function startNative(python, { dataset, name, size }) {
  // These pin OpenBLAS to an older kernel where they are set, and the peers should have their best.
  const { OPENBLAS_CORETYPE: _core, OPENBLAS_L2_SIZE: _cache, ...env } = process.env;
  const script = fileURLToPath(new URL('native/serve.py', import.meta.url));
  const child = spawn(python, ['-B', script, CACHE, dataset, name, size], {
    env: { ...env, OMP_NUM_THREADS: '1' },
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const receive = async () => {
    const { done, value } = await lines.next();
    if (done) throw new Error(`The native peers of ${name} stopped.`);
    return JSON.parse(value);
  };
  const run = (peer) => {
    child.stdin.write(`${peer}\n`);
    return receive();
  };
  return { ...(await receive()), run, stop: () => child.stdin.end() };
}
