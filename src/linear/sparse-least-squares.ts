// Chooses between factorising sparse rows and iterating on them.

import type { LinearBackend } from '../backend/linear.js';
import { MAX_TABLE_BYTES } from '../data/limits.js';
import type { SparseRows } from '../data/sparse-matrix.js';
import type { Observations } from '../numeric/centring.js';
import { MAX_FACTORED } from '../numeric/rank.js';
import { solveLeastSquares } from './least-squares.js';
import type { Solution } from './normal-equations.js';
import type { FitHistory } from './solvers.js';
import { type IterationOptions, solveByIteration } from './sparse-iteration.js';
import { solveByColumns } from './tall-equations.js';

/** Up to this many cells, zeros included, the dense methods are quick. */
const FEW_CELLS = 2 ** 18;
/** The most cells that a user's sparse rows are given if the iteration fails: 128 MiB. */
const RESCUE_CELLS = 2 ** 24;
/** Cholesky's factor takes less time than the iteration while the columns, cubed, are within this many times the values. */
const CUBE_PER_VALUE = 8000;
/** Categories that determine each other, as a zone does its borough, take the iteration several times the steps. */
const CUBE_PER_ONE_HOT_VALUE = 30_000;
const FEW_COLUMNS = 400;

/** `isOneHot` says that the rows were a dense table with categories. */
export function solveSparse(
  backend: LinearBackend,
  given: Observations<SparseRows>,
  options: IterationOptions,
  isOneHot: boolean,
): Solution & Partial<FitHistory> {
  const { fitIntercept, alpha } = options;
  const { data, rows, cols } = given.design;
  const canFactor = Math.min(rows, cols) <= MAX_FACTORED;
  const canBeDense = canFactor && rows * cols <= (isOneHot ? MAX_TABLE_BYTES / 8 : RESCUE_CELLS);
  const cube = (isOneHot ? CUBE_PER_ONE_HOT_VALUE : CUBE_PER_VALUE) * data.length;
  const isNarrow = cols <= Math.min(rows, Math.max(FEW_COLUMNS, Math.cbrt(cube)));
  const exactly = (): Solution => solveLeastSquares(backend, given, fitIntercept, alpha);
  const byColumns = (): Solution | undefined =>
    canFactor && cols <= rows ? solveByColumns(backend, given, fitIntercept, alpha) : undefined;
  // Without a penalty, only a factorisation is sure to tell aliased categories.
  if (rows * cols <= FEW_CELLS || (isOneHot && canBeDense && (isNarrow || alpha === 0))) return exactly();
  const quick = isNarrow ? byColumns() : undefined;
  if (quick) return quick;
  const iterated = solveByIteration(backend, given, options);
  if (iterated.converged) return iterated;
  const rescued = canBeDense ? exactly() : isNarrow ? undefined : byColumns();
  return rescued ? { ...rescued, lossCurve: iterated.lossCurve } : iterated;
}
