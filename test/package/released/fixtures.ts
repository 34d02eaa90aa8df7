import type { EstimatorOptions, Matrix } from 'lanewise';

export type Size = 'large' | 'small';

/** Two groups far apart: the even rows are small and the odd rows large. */
export const X: number[][] = Array.from({ length: 60 }, (_, i) =>
  i % 2 ? [10 + (i % 7), (i % 5) / 5] : [(i % 3) / 3, 10 + (i % 11)],
);
export const y: Size[] = X.map((_, i) => (i % 2 ? 'large' : 'small'));
export const amounts: number[] = X.map(([a, b], i) => 3 * a - b + (i % 13) / 13);
export const weights: number[] = X.map((_, i) => 1 + (i % 3));
export const records = X.map(([width, height]) => ({ width, height }));
export const common: EstimatorOptions = { backend: 'auto', randomState: 1, categoricalFeatures: [] };

export function check(...claims: boolean[]): void {
  if (claims.includes(false)) throw new Error(`Claim ${claims.indexOf(false) + 1} is false`);
}

export function same<T>(actual: T, expected: T): void {
  const [got, wanted] = [JSON.stringify(actual), JSON.stringify(expected)];
  if (got !== wanted) throw new Error(`Expected ${wanted}, got ${got}`);
}

export function near(actual: number, expected: number): void {
  check(Math.abs(actual - expected) < 1e-6);
}

export function finite(...values: number[]): void {
  check(...values.map(Number.isFinite));
}

export function vector(values: Float64Array, length: number): void {
  check(values instanceof Float64Array, values.length === length);
}

export function shape(matrix: Matrix, rows: number, cols: number): void {
  same([matrix.rows, matrix.cols], [rows, cols]);
}

/** Fits a clone with each listed value of each option. */
export function vary<Options>(
  model: { clone(overrides?: Options): { fit(X: number[][], y: number[]): unknown } },
  values: NoInfer<{ [Name in keyof Options]?: Options[Name][] }>,
): void {
  const codes = y.map((size) => Number(size === 'large'));
  for (const [name, list] of Object.entries<unknown[] | undefined>(values))
    for (const value of list ?? []) model.clone({ [name]: value } as Options).fit(X, codes);
}
