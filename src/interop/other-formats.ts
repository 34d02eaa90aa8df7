// Names a file that no reader takes, and says what to do instead.

import { describe, invalidModel } from '../core/errors.js';
import { INDEX_MAGIC, MAGIC } from '../core/saved/format.js';
import type { ModelFile } from './model-file.js';

const FROM_PYTHON =
  "Load it in Python, and write it with save_model (LightGBM, XGBoost) or lanewise_export's dump (scikit-learn).";
const SUPPORTED =
  "importModel reads LightGBM's save_model text, XGBoost's save_model JSON or UBJSON, and lanewise_export's JSON.";

/** `start` has a character for each byte. In a file that was decoded as text, those over 127 have become U+FFFD. */
function nameOf(start: string, head: string): string | undefined {
  const opens = (...marks: string[]): boolean =>
    marks.some((mark) => start.startsWith(mark) || start.startsWith(mark.replace(/[\x80-\xff]/g, '\ufffd')));
  if (head.trim() === '') return 'it is empty.';
  if (opens(INDEX_MAGIC)) return 'it is a Lanewise index. Use VectorIndex.load().';
  if (opens(MAGIC) || /^\s*\{\s*"format":\s*"lanewise"/.test(head)) return 'Lanewise saved it. Use load().';
  if (opens('\x80\x02', '\x80\x03', '\x80\x04', '\x80\x05', 'ccopy_reg\n', '(dp0\n')) {
    return `it is a pickle or a joblib file, which only Python can run. ${FROM_PYTHON}`;
  }
  if (opens('\x1f\x8b')) return `it is compressed with gzip. Decompress it first. If joblib wrote it: ${FROM_PYTHON}`;
  if (opens('x\x01', 'x^', 'x\x9c', 'x\xda', 'BZh', '\xfd7zXZ', ']\0\0', '\x04"M\x18', 'ZF0x')) {
    return `it is compressed, as a joblib file may be. ${FROM_PYTHON}`;
  }
  if (opens('PK\x03\x04')) return `it is a zip archive, as skops and PyTorch write. ${SUPPORTED}`;
  if (opens('CBM1') || /"(oblivious_trees|features_info|ctr_data)"/.test(head)) {
    return `it is a CatBoost model, which is not supported. ${SUPPORTED}`;
  }
  if (opens('\x08') && '\x12\x3a\x42'.includes(start[2])) {
    return `it is an ONNX model. Import the file that it was converted from: ${SUPPORTED}`;
  }
  if (opens('binf', 'bs64') || (head.includes('\0\0\0\0') && /\0(gbtree|gblinear|dart)/.test(head))) {
    return "it is in XGBoost's old binary format. Load it in XGBoost, and call save_model('model.json').";
  }
  if (/^\s*\{\s*"name":\s*"tree"/.test(head) || /"tree_info"/.test(head)) {
    return "it is the JSON of LightGBM's dump_model. Use save_model('model.txt').";
  }
  if (/^\s*(booster\[0\]|0:\[|\[[\s"]*\{[\s\\n]*"nodeid)/.test(head)) {
    return "it is from XGBoost's dump_model, which leaves parts out. Use save_model('model.json').";
  }
  if (opens('\xff\xfe', '\xfe\xff')) return 'it is UTF-16 text. Save it as UTF-8.';
  if (opens('version https://git-lfs')) return 'it is a Git LFS pointer. Run git lfs pull.';
  return undefined;
}

export function unknownFormat({ head, bytes }: ModelFile): Error {
  const start = bytes ? String.fromCharCode(...bytes.subarray(0, 32)) : head;
  const isPath = !bytes && /^[^\n{[\0\ufffd]{1,1024}$/.test(head) && /[./\\]/.test(head);
  if (isPath) {
    return invalidModel(`${describe(head)} looks like a path. Pass the contents: importModel(readFileSync(path)).`);
  }
  return invalidModel(nameOf(start, head) ?? `its format is unknown. ${SUPPORTED}`);
}
