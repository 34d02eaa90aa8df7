export { markRows, scoreMarks } from './bound';
export { describeSpace, normalizePoints } from './distance';
export { encodeQueries, encodeRows } from './encode';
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
export { describeRows, measureRows, scanRows } from './rows';
export { describeBasis, multiplyRows, orthonormalize, sketchQueries, sketchRows } from './sketch';
export { panelBytes, queryPairBytes } from './tiles';
