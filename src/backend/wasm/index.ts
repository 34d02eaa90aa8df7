import type { Backend } from '../backend.js';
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
  release: (key) => withMachine(({ residents }) => residents.release(key)),
};
