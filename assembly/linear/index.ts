export { absorbWindow, addGram, choleskyRow } from './factor';
export { applyLoss, mapElementary } from './losses';
export { addSparseGradient, addWindowGradient, scoreSparse, scoreWindow } from './products';
export { addSample, describeSamples, dotSample, runEpoch, warmRows } from './sgd';
export { addMoments, extendRows, fillWindow } from './window';
