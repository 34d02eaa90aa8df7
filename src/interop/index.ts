export { ImportedModel } from '../imported/imported-model.js';
export { type ImportOptions, importModel } from './import-model.js';
