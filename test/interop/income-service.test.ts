import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { transformSync } from 'esbuild';
import { afterAll, expect, it } from 'vitest';
import { ROOT } from '../support/helpers.js';
import { expectClose, readGolden, rowsOf } from './golden.js';

// Any binary LightGBM model will do. The folder is inside the package, so that the service can import that by name.
const golden = readGolden('lightgbm-4.json.gz').cases.find(({ name }) => name === 'binary');
const folder = mkdtempSync(join(ROOT, 'build', 'service-'));
const source = readFileSync(`${ROOT}/examples/income-service/server.ts`, 'utf8');
writeFileSync(join(folder, 'server.js'), transformSync(source, { loader: 'ts' }).code);
writeFileSync(join(folder, 'model.txt'), golden.contents);
const service = spawn(process.execPath, ['server.js', 'model.txt', '0'], {
  cwd: folder,
  stdio: ['ignore', 'pipe', 'inherit'],
});
afterAll(() => {
  service.kill();
  rmSync(folder, { recursive: true });
});
const [address] = String(await once(service.stdout, 'data')).match(/http:\S+/);
const rows = rowsOf(golden).slice(0, 12);

async function post(body, { path = '/predict', type = 'application/json' } = {}) {
  const response = await fetch(address + path, {
    method: 'POST',
    headers: { 'content-type': type },
    body,
    duplex: 'half',
  });
  return { status: response.status, ...(await response.json()) };
}

it("listens on loopback, and gives LightGBM's answers", async () => {
  expect(address).toMatch(/^http:\/\/127\.0\.0\.1:/);
  const { predictions } = await post(JSON.stringify({ rows }));
  const expected = golden.outputs.slice(0, rows.length).flat();
  expectClose(
    predictions.map(({ probability }) => probability),
    expected,
    1e-12,
    'probabilities',
  );
  expect(predictions.map(({ income }) => income)).toEqual(expected.map((p) => (p > 0.5 ? '>50K' : '<=50K')));
  expect(await post('{"rows":[]}')).toEqual({ status: 200, predictions: [] });
});

it('lists what is wrong with the rows', async () => {
  const wrong = [rows[0], { ...rows[0], plan: 'Pro', zeros: '1', extra: 1 }];
  const { status, problems } = await post(JSON.stringify({ rows: wrong }));
  expect(status).toBe(422);
  expect(problems.map(({ row, column, problem }) => `${row} ${column}: ${problem}`).sort()).toEqual([
    '1 extra: unknown key',
    '1 plan: unseen category',
    '1 zeros: wrong type',
  ]);
});

it.each([
  [400, '{"rows":'],
  [400, 'null'],
  [400, '{"rows":[null]}'],
  [400, '{"rows":[[1]]}'],
  [422, '{"rows":[{}]}'],
  [404, '{}', { path: '/other' }],
  [415, '{}', { type: 'text/plain' }],
  [411, new Blob(['{}']).stream()],
  [413, JSON.stringify({ rows: new Array(1001).fill({}) })],
  [413, ' '.repeat(2 ** 20 + 1)],
])('answers %i to bad request %#, and goes on serving', async (status, body, options) => {
  expect(await post(body, options)).toMatchObject({ status, error: expect.any(String) });
  expect(await post(JSON.stringify({ rows }))).toMatchObject({ status: 200 });
});
