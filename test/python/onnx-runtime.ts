import { expect } from 'vitest';
import { toOnnx } from '../../src/interop/index.js';
import { python } from './python.js';

/** Passes each model through onnx.checker, and runs it on its inputs. */
export function runOnnx(jobs) {
  const sent = jobs.map(({ model, inputs }) => ({ file: Buffer.from(toOnnx(model)).toString('base64'), inputs }));
  return JSON.parse(python(['test/python/run_onnx.py'], JSON.stringify(sent)));
}

/** Records or arrays as docs/onnx.md says to give them. `texts` are the columns of strings. */
export function inputsOf(model, rows, texts = []) {
  if (!model.featureNames && texts.length === 0) return [rows];
  const keys = model.featureNames ?? Array.from(rows[0].keys());
  return keys.map((key, column) => {
    if (!texts.includes(key)) return rows.map((row) => [row[key] ?? null]);
    const missing = model.schema.categories.get(column).values.includes('') ? '<missing>' : '';
    return rows.map((row) => [String(row[key] ?? missing)]);
  });
}

/** With a tolerance of 0, the numbers must be the same. */
export function expectAgreement({ all, first, none }, model, rows, tolerance) {
  const expectNear = (given, wanted) => {
    expect(given.length).toBe(wanted.length);
    const isOff = (value, i) => !(Math.abs(value - wanted[i]) <= tolerance * Math.max(1, Math.abs(value)));
    expect(given.flatMap((value, i) => (isOff(value, i) ? [[i, value, wanted[i]]] : [])).slice(0, 5)).toEqual([]);
  };
  for (const [[prediction, probabilities], X] of [
    [all, rows],
    [first, rows.slice(0, 1)],
  ]) {
    if (model.classes?.length > 0) expect(prediction).toEqual(model.predict(X));
    else expectNear(prediction, model.predict(X));
    if (probabilities) expectNear(probabilities.flat(), model.predictProba(X).data);
    else expect(() => model.predictProba(X)).toThrow();
  }
  expect(none).toEqual(all.map(() => []));
}
