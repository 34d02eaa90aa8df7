export { countingPass, radixSort } from '../core/sort';
export { splitCategories } from './categories';
export { COLUMN_BYTES } from './column';
export { fillEntropyTable } from './gain';
export { growTree, keepUsedRows, listRows, splitNode } from './grow';
export {
  describeFeatures,
  describeLimits,
  describeTargets,
  GROWER_BYTES,
  grownNodes,
  grownRows,
  layOutGrower,
  NODE_INTS,
} from './grower';
export { fillBins } from './histogram';
export { applyThreshold, partitionColumns, partitionInTwo } from './partition';
export {
  addLeaves,
  advanceDoubles,
  advanceFloats,
  dropFinished,
  findLeaves,
  MAX_WALKS,
  mayHaveMissing,
  voteLeaves,
  WALK_TABLE_BYTES,
} from './predict';
export { copyRanks, RANK_TABLE_BYTES, rankColumn, rankedBytes } from './rank';
export { scanClasses, scanResiduals, scanSignedWeights, scanUnitResiduals } from './scan';
export { searchColumn, searchNode, sortNode } from './search';
export { listUncommon, sweepUncommon } from './sparse';
