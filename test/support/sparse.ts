import { SparseMatrix } from '../../src/index.js';

export function toDense({ data, indices, indptr, rows, cols }) {
  return Array.from({ length: rows }, (_, i) => {
    const row = new Array(cols).fill(0);
    for (let at = indptr[i]; at < indptr[i + 1]; at++) row[indices[at]] = data[at];
    return row;
  });
}

export function toSparse(rows) {
  const cells = rows.map((row) => row.flatMap((value, column) => (value === 0 ? [] : [{ value, column }])));
  const indptr = [0];
  for (const { length } of cells) indptr.push(indptr.at(-1) + length);
  const [data, indices] = ['value', 'column'].map((name) => cells.flat().map((cell) => cell[name]));
  return new SparseMatrix({ data, indices, indptr, rows: rows.length, cols: rows[0].length });
}
