import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, expect, it, onTestFinished, vi } from 'vitest';
import { NearestNeighbors } from '../../src/index.js';
import { createPool } from '../../src/parallel/index.js';
import { ROOT } from '../support/helpers.js';

const SCRIPT = join(ROOT, 'dist/parallel/worker.js');
const folder = mkdtempSync(join(tmpdir(), 'lanewise-worker-'));
afterAll(() => rmSync(folder, { recursive: true }));

function fitWith(workerUrl) {
  const pool = createPool({ workers: 1, workerUrl });
  return pool.fit(new NearestNeighbors(), [[0], [1], [2]]).finally(pool.close);
}

function written(name, text) {
  writeFileSync(join(folder, name), text);
  return join(folder, name);
}

it.each([SCRIPT, pathToFileURL(SCRIPT), pathToFileURL(SCRIPT).href])(
  'fits in the script at workerUrl (%#)',
  async (url) => {
    expect((await fitWith(url)).size).toBe(3);
  },
);

it('refuses a missing script, and one from another version', async () => {
  await expect(fitWith(join(folder, 'absent.js'))).rejects.toThrow(/could not start.*workerUrl is .*absent\.js/s);
  const stale = written('stale.js', readFileSync(SCRIPT, 'utf8').replace('worker.js of version ', '$&0.0.0'));
  await expect(fitWith(stale)).rejects.toThrow(/runs another script/);
});

it('gives up on a script that never answers', async () => {
  vi.useFakeTimers({ toFake: ['setTimeout'] });
  onTestFinished(() => vi.useRealTimers());
  const refused = expect(fitWith(written('silent.js', 'setInterval(() => {}, 1000);'))).rejects.toThrow(/no answer/);
  await vi.advanceTimersByTimeAsync(31_000);
  await refused;
});

it.each(['', 7, {}, null])('refuses %j as workerUrl', (workerUrl) => {
  expect(() => createPool({ workerUrl })).toThrow(/workerUrl must be a URL/);
});
