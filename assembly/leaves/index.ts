export { findPlaces, sumByMasks } from './masks';
export { packedSize, packTree } from './pack';
export {
  addLeaves,
  advanceDoubles,
  advanceFloats,
  dropFinished,
  findLeaves,
  mayHaveMissing,
} from './predict';
export { addRun, fillPlane, sweepBlock, sweepTree } from './sweep';
export { keepOpenVotes, pickWinners, voteLeaves } from './vote';
