import type { Backend } from '../backend.js';
import { cholesky, gram, triangularize } from './linear/factor.js';
import { columnMoments, linearScores, lossGradient } from './linear/passes.js';
import { sgdEpoch } from './linear/sgd.js';
import { search, syncIndex } from './neighbors/search.js';
import { withMachine } from './runtime.js';
import { growTree } from './tree/grow.js';
import { sumLeaves } from './tree/predict.js';

export const wasmBackend: Backend = {
  prepareRows: (set) => void withMachine((machine) => syncIndex(machine, set)),
  nearest: (set, queries, k) =>
    withMachine((machine) => search(machine, set, queries, { k, radius: Number.POSITIVE_INFINITY })),
  nearestWithin: (set, query, reach) => withMachine((machine) => search(machine, set, query, reach)),
  growTree: (columns, plan) => withMachine((machine) => growTree(machine, columns, plan)),
  sumLeaves: (forest, table) => withMachine((machine) => sumLeaves(machine, forest, table)),
  linearScores: (...given) => withMachine((machine) => linearScores(machine, ...given)),
  lossGradient: (...given) => withMachine((machine) => lossGradient(machine, ...given)),
  columnMoments: (...given) => withMachine((machine) => columnMoments(machine, ...given)),
  gram: (...given) => withMachine((machine) => gram(machine, ...given)),
  triangularize: (...given) => withMachine((machine) => triangularize(machine, ...given)),
  cholesky: (...given) => withMachine((machine) => cholesky(machine, ...given)),
  sgdEpoch: (...given) => withMachine((machine) => sgdEpoch(machine, ...given)),
  release: (key) => withMachine(({ residents }) => residents.release(key)),
};
