export {
  addGroup,
  fillHistogram,
  GROUP,
  gatherPairs,
  groupCodes,
  pairRows,
  subtractHistogram,
} from './histogram';
export { partitionByBin } from './partition';
export { BRANCHES_AT, describeSearch, SEARCH_BYTES, searchHistogram, sweepOrder } from './search';
