export { orderCategories, sweepCategories } from './categories';
export { divideHistogram, listTally } from './histogram';
export { markThreshold, numberRows, partitionByBin } from './partition';
export { addPatternValues, gatherPatterns, sumByPattern } from './patterns';
export { addLeafValue, deriveRows, sumListed } from './scores';
export { describeBinnedTree, describeSearch, searchHistogram } from './search';
export { addSparseRows, addTracks, gatherPairs, spreadJointBins } from './tally';
export { bestThreshold } from './thresholds';
