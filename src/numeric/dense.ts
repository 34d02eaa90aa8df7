// Vectors, and row-major upper triangles.

export function dot(a: Float64Array, b: Float64Array): number {
  let sum = 0;
  for (let i = 0; i < a.length; i++) sum += a[i] * b[i];
  return sum;
}

export function sum(values: Float64Array): number {
  let total = 0;
  for (let i = 0; i < values.length; i++) total += values[i];
  return total;
}

/** to += factor · from */
export function addScaled(to: Float64Array, factor: number, from: Float64Array): Float64Array {
  for (let i = 0; i < to.length; i++) to[i] += factor * from[i];
  return to;
}

/** The x with R·x = b. */
export function solveUpper(R: Float64Array, b: Float64Array): Float64Array {
  const size = b.length;
  const x = b.slice();
  for (let i = size - 1; i >= 0; i--) {
    let rest = x[i];
    for (let j = i + 1; j < size; j++) rest -= R[i * size + j] * x[j];
    x[i] = rest / R[i * size + i];
  }
  return x;
}

/** The x with Rᵀ·x = b. */
export function solveTransposed(R: Float64Array, b: Float64Array): Float64Array {
  const size = b.length;
  const x = b.slice();
  for (let i = 0; i < size; i++) {
    x[i] /= R[i * size + i];
    if (x[i] !== 0) for (let j = i + 1; j < size; j++) x[j] -= R[i * size + j] * x[i];
  }
  return x;
}

/** The x with RᵀR·x = b. */
export function solveFactored(R: Float64Array, b: Float64Array): Float64Array {
  return solveUpper(R, solveTransposed(R, b));
}

/** The listed rows and columns of a matrix that has `stride` columns. */
export function submatrix(
  matrix: Float64Array,
  stride: number,
  rows: readonly number[],
  cols: readonly number[],
): Float64Array {
  const part = new Float64Array(rows.length * cols.length);
  for (let i = 0, at = 0; i < rows.length; i++) for (const j of cols) part[at++] = matrix[rows[i] * stride + j];
  return part;
}

export function range(count: number): number[] {
  return Array.from({ length: count }, (_, i) => i);
}

/** The vector of `size` that has `values` at `positions`, and 0 elsewhere. */
export function scatter(values: Float64Array, positions: readonly number[], size: number): Float64Array {
  const spread = new Float64Array(size);
  for (const [i, position] of positions.entries()) spread[position] = values[i];
  return spread;
}

/** The position of the first largest among `count` values from `at`. */
export function argmax(values: Float64Array, at: number, count: number): number {
  let best = 0;
  for (let i = 1; i < count; i++) if (values[at + i] > values[at + best]) best = i;
  return best;
}
