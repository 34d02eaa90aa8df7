// Some exports are here only so that Binaryen keeps them out of line: an engine swaps in optimised code between calls,
// never during one.

export { countingPass, radixSort } from './core/sort';
export { absorbWindow, addGram, choleskyRow } from './linear/factor';
export { applyLoss, mapElementary } from './linear/losses';
export { addSparseGradient, addWindowGradient, scoreSparse, scoreWindow } from './linear/products';
export { addSample, describeSamples, dotSample, runEpoch, warmRows } from './linear/sgd';
export { addMoments, extendRows, fillWindow } from './linear/window';
export { rescore, siftTiles } from './neighbors/bound';
export { describeSpace, normalizePoints } from './neighbors/distance';
export { encodeQueries, encodeRows } from './neighbors/encode';
export {
  buildKdTree,
  describeEntries,
  measureBox,
  nodeBytes,
  partitionEntries,
  SMALLEST_LEAF,
} from './neighbors/kd-build';
export { dropDeadEntries, removeEntry } from './neighbors/kd-remove';
export { KD_STACK_BYTES, searchKdTree } from './neighbors/kd-search';
export { multiplyDot16, multiplyEqual, multiplyMinimum } from './neighbors/multiply';
export { describeFilter } from './neighbors/quantize';
export { closeQueries, openQueries, QUERY_BYTES } from './neighbors/query';
export { describeRows, measureRows, scanRows } from './neighbors/rows';
export { panelBytes, queryPairBytes } from './neighbors/tiles';
export { splitCategories } from './tree/categories';
export { COLUMN_BYTES } from './tree/column';
export { fillEntropyTable } from './tree/gain';
export { growTree, keepUsedRows, listRows, splitNode } from './tree/grow';
export {
  describeFeatures,
  describeLimits,
  describeTargets,
  GROWER_BYTES,
  grownNodes,
  grownRows,
  layOutGrower,
  NODE_INTS,
} from './tree/grower';
export { fillBins, listUncommon } from './tree/histogram';
export { applyThreshold, partitionColumns, partitionInTwo } from './tree/partition';
export { addLeaves, advanceAny, advancePlainDoubles, advancePlainFloats, mayHaveMissing } from './tree/predict';
export { RANK_TABLE_BYTES, rankColumn } from './tree/rank';
export { scanClasses, scanResiduals, scanUnitResiduals } from './tree/scan';
export { searchColumn, searchNode, sortNode } from './tree/search';
