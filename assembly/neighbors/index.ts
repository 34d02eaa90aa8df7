export { markRows, scoreMarks } from './bound';
export {
  describeRouting,
  encodeCentre,
  encodeMembers,
  gatherQueries,
  nearestCell,
  needsCell,
  rankCells,
  remoteness,
} from './cells';
export { describeSpace, normalizePoints } from './distance';
export { encodePoint, encodeQueries } from './encode';
export { partitionFound } from './found';
export {
  buildKdTree,
  describeEntries,
  measureBox,
  nodeBytes,
  partitionEntries,
} from './kd-build';
export { dropDeadEntries, removeEntry } from './kd-remove';
export { searchKdTree } from './kd-search';
export { multiplyDot16, multiplyEqual, multiplyMinimum } from './multiply';
export { describeFilter } from './quantize';
export { closeQueries, foundBytes, openQueries } from './query';
export { describeRows, readPoint, scanListed, scanRows, widenRow } from './rows';
export { describeBasis, multiplyRows, orthonormalize, sketchPoints } from './sketch';
export { panelBytes, queryPairBytes } from './tiles';
