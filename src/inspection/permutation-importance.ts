import { invalidData } from '../core/errors.js';
import { predictorCheck } from '../core/estimator.js';
import { checkValue, estimatorRules, fitRules, resolveOptions, wholeNumber } from '../core/options.js';
import { Random } from '../core/random.js';
import type { FitOptions, TableLike, Targets } from '../core/types.js';
import { Encoded, extentOf } from '../data/encoded.js';
import type { Levels } from '../data/levels.js';
import { checkTableSize } from '../data/limits.js';
import { Matrix } from '../data/matrix.js';
import { ANY_CELLS, readKeepingUnseen } from '../data/read.js';
import { featureName, type Schema } from '../data/schema.js';
import { progressCounter } from '../selection/folded-data.js';
import type { Predictor } from '../selection/predictor.js';
import {
  namedScorer,
  ownScoringName,
  readTruth,
  type ScoringName,
  scoringNameCheck,
  spreadOf,
} from '../selection/scoring.js';

/** Options of `permutationImportance`. */
export interface PermutationImportanceOptions extends Pick<FitOptions, 'onProgress'> {
  /** How many times each column is shuffled. Default 5. */
  nRepeats?: number;
  /** Default: accuracy or R², or the name that a grid search scores by. */
  scoring?: ScoringName | null;
  /** The seed of the shuffles. Default 0. */
  randomState?: number;
}

/** How far the score falls when each column is shuffled. */
export interface PermutationImportance {
  /** Unnamed columns are `x0`, `x1`, … */
  featureNames: string[];
  importancesMean: Float64Array;
  importancesStd: Float64Array;
  /** A row for each column, and a column for each repeat. */
  importances: Matrix;
}

const MAX_REPEATS = 100_000;

/** Scores a fitted model with one column at a time shuffled. Use rows that it was not fitted on. */
export function permutationImportance(
  model: Predictor,
  X: TableLike,
  y: Targets,
  options?: PermutationImportanceOptions,
): PermutationImportance {
  checkValue('permutationImportance', 'the model', model, predictorCheck());
  const { nRepeats, scoring, randomState, onProgress } = resolveOptions('permutationImportance', options, {
    nRepeats: [5, wholeNumber(1, MAX_REPEATS)],
    scoring: [ownScoringName(model), scoringNameCheck(model.task)],
    randomState: estimatorRules().randomState,
    onProgress: fitRules().onProgress,
  });
  const schema = model.schema as Schema | undefined;
  if (!schema) throw invalidData('permutationImportance shuffles the columns of a table, and this model takes text.');
  // A later step of a pipeline may know categories that the first does not.
  const { table, schema: withUnseen } = readKeepingUnseen(X, schema, ANY_CELLS);
  const { rows, cols } = table;
  checkTableSize('The result', cols, nRepeats, 8);
  const { truth, classes } = readTruth(model, y, rows);
  const data = table.data.slice();
  const shuffled = new Encoded({ data, rows, cols }, withUnseen, extentOf(data));
  const scorer = namedScorer(scoring, model.task);
  const score = (): number => scorer(model, shuffled, truth, classes as Levels);

  const baseline = score();
  const advance = progressCounter(cols * nRepeats, onProgress);
  const drops = Array.from({ length: cols }, (_, j) => {
    const random = new Random(randomState, j);
    const column = new Float64Array(rows).map((_, row) => data[row * cols + j]);
    const repeats = Array.from({ length: nRepeats }, () => {
      const order = random.permutation(rows);
      for (let row = 0; row < rows; row++) data[row * cols + j] = column[order[row]];
      const drop = baseline - score();
      advance();
      return drop;
    });
    for (let row = 0; row < rows; row++) data[row * cols + j] = column[row];
    return repeats;
  });
  return {
    featureNames: drops.map((_, j) => featureName(schema, j)),
    importancesMean: Float64Array.from(drops, (repeats) => spreadOf(repeats).mean),
    importancesStd: Float64Array.from(drops, (repeats) => spreadOf(repeats).std),
    importances: Matrix.from(drops),
  };
}
