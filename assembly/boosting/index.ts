export {
  addGroup,
  fillHistogram,
  gatherPairs,
  groupCodes,
  pairRows,
  subtractHistogram,
} from './histogram';
export { partitionByBin } from './partition';
export { describeSearch, searchHistogram, sweepOrder } from './search';
