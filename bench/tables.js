// Views and copies of a table that is `{ data, rows, cols }`.

/** The first `rows` rows. */
export function head({ data, cols }, rows) {
  return { data: data.subarray(0, rows * cols), rows, cols };
}

export function rowsOf({ data, rows, cols }) {
  return Array.from({ length: rows }, (_, i) => data.subarray(i * cols, (i + 1) * cols));
}

export function toArrays(matrix) {
  return rowsOf(matrix).map((row) => Array.from(row));
}

export function toRecords(matrix) {
  return toArrays(matrix).map((row) => Object.fromEntries(row.map((x, j) => [`x${j}`, x])));
}
