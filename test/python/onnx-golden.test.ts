// Models that other libraries trained, imported and then exported.

import { describe, it } from 'vitest';
import { importModel } from '../../src/interop/index.js';
import { readGolden, rowsOf } from '../interop/golden.js';
import { expectAgreement, inputsOf, runOnnx } from './onnx-runtime.js';

function jobOf(golden) {
  const model = importModel(golden.contents ?? golden.json, golden.options);
  const rows = rowsOf(golden);
  const { names, categories } = model.schema;
  const texts = Array.from(categories)
    .filter(([, { values }]) => values.some((value) => typeof value !== 'number'))
    .map(([column]) => names?.[column] ?? column);
  // The inputs have the model's own names, which LightGBM spells with underscores.
  const given = names ? rowsOf({ names, rows: golden.rows }) : rows;
  return { model, rows, inputs: inputsOf(model, given, texts) };
}

describe('ONNX Runtime agrees on the golden models', () => {
  it.each(['lightgbm-3', 'lightgbm-4', 'xgboost-1.7', 'xgboost-3.4'])(
    'of %s',
    (name) => {
      const jobs = readGolden(`${name}.json.gz`).cases.map(jobOf);
      for (const [i, result] of runOnnx(jobs).entries()) expectAgreement(result, jobs[i].model, jobs[i].rows, 1e-15);
    },
    60_000,
  );
});
