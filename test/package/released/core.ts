import {
  type BackendInfo,
  backendInfo,
  type Cell,
  type Configuration,
  configure,
  type ErrorCode,
  type Estimator,
  type Features,
  type FitOptions,
  type Label,
  LanewiseError,
  LinearRegression,
  LogisticRegression,
  Matrix,
  type MatrixLike,
  type NumericArray,
  type Progress,
  Ridge,
  type Row,
  SparseMatrix,
  type SparseMatrixParts,
} from 'lanewise';
import { amounts, check, common, finite, near, records, same, vector, weights, X, y } from './fixtures.js';

const configuration: Configuration = { wasmModule: null, onWarning: (message: string) => message };
configure(configuration);
configure({ onWarning: null });
const info: BackendInfo = backendInfo();
same<'wasm' | 'ts'>(info.name, 'wasm');
same<string | undefined>(info.reason, undefined);
check(typeof (info.relaxedSimd satisfies boolean) === 'boolean');

const codes: ErrorCode[] = [
  'INVALID_OPTION',
  'INVALID_DATA',
  'NOT_FITTED',
  'LIMIT_EXCEEDED',
  'DIVERGED',
  'INVALID_MODEL',
  'BACKEND_UNAVAILABLE',
  'WORKER_FAILED',
];
for (const code of codes) {
  const error = new LanewiseError(code, 'Why', { cause: 1 });
  check(error instanceof Error, error.name === 'LanewiseError', error.code === code, error.cause === 1);
}

function codeOf(work: () => unknown): ErrorCode | undefined {
  try {
    work();
  } catch (error) {
    if (error instanceof LanewiseError) return error.code;
  }
  return undefined;
}
same(
  codeOf(() => new Ridge({ alpha: -1 })),
  'INVALID_OPTION',
);
same(
  codeOf(() => new Ridge().fit(X, [1])),
  'INVALID_DATA',
);
same(
  codeOf(() => new Ridge().predict(X)),
  'NOT_FITTED',
);
same(
  codeOf(() => Ridge.load('{}')),
  'INVALID_MODEL',
);

const matrix = Matrix.from(X);
same<number[][]>(matrix.toArray(), X);
same([matrix.rows, matrix.cols, matrix.data.length, matrix.get(1, 0)], [60, 2, 120, 11]);
vector(matrix.row(1), 2);
check(Number.isNaN(Matrix.from([[null, undefined]]).get(0, 1)));
const narrow = new Matrix({ data: Float32Array.of(1, 2), rows: 1, cols: 2 });
check((narrow.row(0) satisfies Float32Array) instanceof Float32Array);

const parts: SparseMatrixParts = { data: [1, 2], indices: [0, 1], indptr: [0, 1, 2], rows: 2, cols: 2 };
const sparse = new SparseMatrix(parts);
vector(sparse.data, 2);
same([...(sparse.indices satisfies Int32Array), ...(sparse.indptr satisfies Int32Array)], [0, 1, 0, 1, 2]);
same([sparse.rows, sparse.cols], [2, 2]);
same(new LogisticRegression().fit(sparse, [true, false]).predict(sparse), [true, false]);

// Every form of the same three rows gives the same line.
const arrays: NumericArray[] = [
  ...[
    Float64Array,
    Float32Array,
    Int32Array,
    Uint32Array,
    Int16Array,
    Uint16Array,
    Int8Array,
    Uint8Array,
    Uint8ClampedArray,
  ].map((Type) => new Type([1, 2, 3])),
  BigInt64Array.of(1n, 2n, 3n),
  BigUint64Array.of(1n, 2n, 3n),
];
const cells: Cell[] = [1, 2, 3];
const plain = { data: Float64Array.of(1, 2, 3), rows: 3, cols: 1 };
const withOwnKeys = [
  { ...plain, source: 'survey', stride: 7 },
  { ...plain, names: 'survey' },
  { ...plain, names: ['first row', 'second row', 'third row'] },
  { ...plain, names: { author: 'Ada' } },
  { ...plain, names: [7] },
];
const forms: Features[] = [
  ...arrays.map((data): MatrixLike => ({ data, rows: 3, cols: 1 })),
  ...withOwnKeys,
  cells.map((cell): Row => [cell]),
  cells.map((cell): Row => ({ cell })),
  [1, 2, 3].map((cell): Row => Float32Array.of(cell)),
  [[1], [2], [3]] as const,
];
for (const form of forms) {
  const line = new LinearRegression().fit(form, Int32Array.of(3, 5, 7));
  near(line.coef[0], 2);
  near(line.predict(form)[2], 7);
}
for (const own of withOwnKeys) {
  same(Matrix.from(own).toArray(), [[1], [2], [3]]);
  same(new Matrix(own).toArray(), [[1], [2], [3]]);
}

const reports: Progress[] = [];
const fitOptions: FitOptions = { sampleWeight: weights, onProgress: (progress) => reports.push(progress) };
const estimator: Estimator = new LogisticRegression(common);
estimator.fit(records, y satisfies Label[], fitOptions);
check(reports.length > 0);
for (const report of reports) finite(report.done, report.total, report.loss ?? 0);
same(estimator.featureNames, ['width', 'height']);
same([estimator.kind, estimator.toJSON().kind], ['LogisticRegression', 'LogisticRegression']);
check(estimator.save().length > 0, estimator.clone({ backend: 'ts' }).options.backend === 'ts');
same(estimator.options.randomState, 1);

class Floored extends Ridge {
  override predict(rows: Features): Float64Array {
    return super.predict(rows).map((value) => Math.max(value, 0));
  }

  slope(): number {
    return this.coef[0];
  }
}
const floored = new Floored({ alpha: 0.5 }).fit(X, amounts);
check(floored instanceof Ridge, floored.slope() > 0, Math.min(...floored.predict(X)) === 0);
check(floored.predictOne(X[0]) === 0);
same(floored.clone().fit(X, amounts).slope(), floored.slope());
same(Floored.load(floored.save()).slope(), floored.slope());
