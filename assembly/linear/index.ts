export { absorbWindow, addGram, addSparseGram, choleskyRow, subtractBand } from './factor';
export { applyLoss, mapElementary } from './losses';
export { addSparseGradient, addWindowGradient, scoreSparse, scoreWindow } from './products';
export { addLineProducts, packColumns, packRows } from './rough';
export { addRoughProduct, addRoughRows, addRoughScores } from './rough-product';
export { addPanelGradient, roundRows, scorePanel } from './rounded-rows';
export { addSample, describeSamples, dotSample, runEpoch, warmRows } from './sgd';
export { applyUpdate } from './updates';
export { addMoments, extendRows, fillWindow } from './window';
