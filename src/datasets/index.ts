export {
  type BlobsOptions,
  type ClassificationOptions,
  makeBlobs,
  makeClassification,
  makeRegression,
  type RegressionOptions,
} from './gaussian.js';
export type { Dataset, DatasetOptions } from './options.js';
export { makeBox, makeEllipse, makeLemniscate } from './shapes.js';
