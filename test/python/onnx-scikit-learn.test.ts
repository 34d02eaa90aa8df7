import { beforeAll, describe, it } from 'vitest';
import { importModel } from '../../src/interop/index.js';
import { readGolden, rowsOf } from '../interop/golden.js';
import { expectAgreement, inputsOf, runOnnx } from './onnx-runtime.js';

const cases = readGolden('scikit-learn-1.9.json.gz').cases.map((golden) => {
  const [model, rows] = [importModel(golden.contents), rowsOf(golden)];
  const { names, categories } = model.schema;
  const texts = Array.from(categories)
    .filter(([, { values }]) => values.some((value) => typeof value !== 'number'))
    .map(([column]) => names?.[column] ?? column);
  // A dropped column without a name has an input of numbers, which is not read.
  const given = golden.name.startsWith('columns by place') ? rows.map((row) => row.with(2, 0)) : rows;
  return { name: golden.name, model, rows, inputs: inputsOf(model, given, texts) };
});

describe('ONNX Runtime agrees with a model from scikit-learn', () => {
  let results = [];
  beforeAll(() => {
    results = runOnnx(cases);
  });

  for (const [i, { name, model, rows }] of cases.entries()) {
    it(name, () => expectAgreement(results[i], model, rows, 1e-13));
  }
});
