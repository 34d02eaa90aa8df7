import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { makeEllipse } from '../../src/datasets/index.js';
import { load, RandomForestClassifier } from '../../src/index.js';
import { ROOT } from '../support/helpers.js';

it('serves predictions from a saved model while it retrains', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'lanewise-'));
  const file = join(folder, 'model');
  writeFileSync(file, new RandomForestClassifier({ nEstimators: 200 }).fit([[0, 0]], ['old']).save());
  const service = spawn(process.execPath, ['examples/service.js', file, '0'], {
    cwd: ROOT,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  onTestFinished(() => {
    service.kill();
    rmSync(folder, { recursive: true });
  });
  const [address] = String(await once(service.stdout, 'data')).match(/http:\S+/);
  const post = async (path, body) => {
    const response = await fetch(address + path, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify(body),
    });
    return { status: response.status, ...(await response.json()) };
  };
  const ask = () => post('/predict', { rows: [[0.5, 0.5]] });

  const { X, y } = makeEllipse({ nSamples: 10_000, noise: 0.02 });
  const lesson = { rows: X.toArray(), y: y.map((label) => (label ? 'inside' : 'outside')) };
  const trainings = [post('/train', lesson), post('/train', lesson)];
  // One is refused because the other is under way, so what follows is served during training.
  expect(await Promise.race(trainings)).toMatchObject({ status: 409 });
  expect(await ask()).toEqual({ status: 200, predictions: ['old'], version: 1 });
  expect(await Promise.all(trainings)).toContainEqual({ status: 200, version: 2 });
  expect(await ask()).toEqual({ status: 200, predictions: ['inside'], version: 2 });

  expect(await post('/train', { rows: [[1, 2]], y: [] })).toEqual({
    status: 400,
    error: 'X has 1 rows, but y has 0 values.',
  });
  expect(await post('/predict', {})).toMatchObject({ status: 400 });
  expect(await post('/constructor', {})).toMatchObject({ status: 404 });
  expect(load(readFileSync(file)).classes).toEqual(['inside', 'outside']);
});
