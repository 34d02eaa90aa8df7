export { orderCategories, sweepCategories } from './categories';
export { addSparseRows, addTracks, cumulateBins, gatherPairs, spreadJointBins } from './histogram';
export { listRows, markThreshold, partitionByBin } from './partition';
export { addLeafValue, deriveRows, sumListed } from './scores';
export { describeBinnedTree, describeSearch, searchHistogram } from './search';
export { bestThreshold } from './thresholds';
