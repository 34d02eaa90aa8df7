import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { expect } from 'vitest';
import { configure } from '../../src/index.js';

export const BACKENDS = ['wasm', 'ts'];
export const ROOT = fileURLToPath(new URL('../..', import.meta.url));

/** Asserts that `action` throws a LanewiseError with this code, whose message matches every pattern. */
export function expectError(action, code, ...patterns) {
  let error = null;
  try {
    action();
  } catch (thrown) {
    error = thrown;
  }
  expect(error, 'an error').not.toBeNull();
  expect({ name: error.name, code: error.code }, error.message).toEqual({ name: 'LanewiseError', code });
  for (const pattern of patterns) expect(error.message).toMatch(pattern);
}

export function expectClose(actual, expected, tolerance = 1e-12) {
  const [got, wanted] = [actual, expected].map((values) => Array.from(values.data ?? values).flat());
  expect(got.length).toBe(wanted.length);
  const worst = got.reduce(
    (most, value, i) => Math.max(most, Math.abs(value - wanted[i]) / (1 + Math.abs(wanted[i]))),
    0,
  );
  expect(worst).toBeLessThanOrEqual(tolerance);
}

/** The warnings from now on. Restore the handler with `configure({ onWarning: null })`. */
export function collectWarnings() {
  const warnings = [];
  configure({ onWarning: (message) => warnings.push(message) });
  return warnings;
}

/** Runs a module in a fresh Node process, where 'lanewise' is the built package, and parses what it prints. */
export function runFresh(source, flags = []) {
  const output = execFileSync(process.execPath, [...flags, '--input-type=module', '-e', source], { cwd: ROOT });
  return JSON.parse(output.toString());
}
