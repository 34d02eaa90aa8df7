// Each category's mean target, shrunk towards the mean of all rows (Micci-Barreca, 2001).

/** The mean of `y` in `rows`, and its variance there. */
export function momentsOf(y: Float64Array, rows: Int32Array): { mean: number; variance: number } {
  let [sum, squares] = [0, 0];
  for (let i = 0; i < rows.length; i++) sum += y[rows[i]];
  const mean = sum / rows.length;
  for (let i = 0; i < rows.length; i++) squares += (y[rows[i]] - mean) ** 2;
  return { mean, variance: squares / rows.length };
}

/**
 * `smooth` is how many rows the overall mean counts for. With `'auto'`, that is the category's variance over the variance
 * of all rows. A row whose code is negative belongs to no category.
 */
export function shrunkMeans(
  codes: Int32Array,
  size: number,
  y: Float64Array,
  rows: Int32Array,
  { mean, variance }: { mean: number; variance: number },
  smooth: number | 'auto',
): Float64Array {
  const [counts, means, squares] = [new Float64Array(size), new Float64Array(size), new Float64Array(size)];
  for (let i = 0; i < rows.length; i++) {
    const code = codes[rows[i]];
    if (code < 0) continue;
    const change = y[rows[i]] - means[code];
    means[code] += change / ++counts[code];
    squares[code] += change * (y[rows[i]] - means[code]);
  }
  return means.map((own, code) => {
    const count = counts[code];
    const trust = count / (count + (smooth === 'auto' ? squares[code] / count / variance : smooth));
    // No rows, or a constant target.
    return Number.isNaN(trust) ? mean : trust * own + (1 - trust) * mean;
  });
}
