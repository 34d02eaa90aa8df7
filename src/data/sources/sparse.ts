import { invalidData } from '../../core/errors.js';
import { checkDenseSize, denseRow, type SparseRows, scatterRows } from '../sparse-matrix.js';
import { columnCount } from './lists.js';
import type { CellWriter, Names, Source } from './types.js';

/** Checked sparse rows, or those from `first` to `end`, for a reader that needs their zeros. */
export class SparseSource implements Source {
  readonly form = 'sparse';
  readonly isSinglePrecision = false;
  readonly rows: number;
  private readonly matrix: SparseRows;
  private readonly first: number;

  constructor(matrix: SparseRows, first = 0, end: number = matrix.rows) {
    this.matrix = matrix;
    this.first = first;
    this.rows = end - first;
  }

  header(): { cols: number; names: Names } {
    return { cols: this.matrix.cols, names: undefined };
  }

  match(cols: number): undefined {
    const own = this.matrix.cols;
    if (own !== cols) throw invalidData(`X has ${columnCount(own)}, but the model was fitted on ${cols}.`);
    checkDenseSize(this.rows, cols);
  }

  write(writer: CellWriter): boolean {
    const { matrix, first, rows } = this;
    const { cols, data } = writer;
    let row = 0;
    // In a fit, the first row shows the writer that the columns are numeric.
    for (; row < rows && !writer.allNumeric; row++) {
      const cells = denseRow(matrix, first + row);
      for (let j = 0; j < cols; j++) data[row * cols + j] = writer.encode(cells[j], first + row, j);
    }
    scatterRows(matrix, first + row, first + rows, data.subarray(row * cols).fill(0));
    return true;
  }
}
