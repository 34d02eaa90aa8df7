export { ImportedModel } from '../imported/imported-model.js';
export { type ImportOptions, importModel } from './import-model.js';
export { toOnnx } from './onnx/to-onnx.js';
