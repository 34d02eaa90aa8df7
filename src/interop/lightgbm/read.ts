// LightGBM's save_model text, of versions 3 and 4.

import { describe, invalidModel } from '../../core/errors.js';
import type { CategoryNames, ForeignModel, Reader } from '../foreign.js';
import { checkLimit } from '../limits.js';
import { readColumns } from './columns.js';
import { readObjective } from './objective.js';
import { splitSections } from './sections.js';
import { readTrees } from './trees.js';

function read(text: string, categories: CategoryNames | undefined): ForeignModel {
  const { header, trees: sections, footer } = splitSections(text);
  const version = header.text('version');
  if (version !== 'v3' && version !== 'v4') {
    throw invalidModel(`it is in LightGBM's format ${describe(version)}; v3 and v4 are supported.`);
  }
  const outputs = header.integer('num_tree_per_iteration', 1);
  checkLimit('classes', outputs);
  const cols = header.integer('max_feature_idx', 0) + 1;
  checkLimit('columns', cols);
  const objective = readObjective(header, outputs);
  if (sections.length % outputs !== 0) throw invalidModel('its last round lacks some trees.');
  const { trees, uses } = readTrees(sections, outputs, cols);
  return {
    source: 'lightgbm',
    hidesSpaces: true,
    ...readColumns(header, footer, cols, uses, categories),
    ...objective,
    outputs,
    body: { kind: 'trees', trees, comparison: '<=', setsGo: 'left', isMean: header.has('average_output') },
  };
}

export const lightGbmReader: Reader = {
  recognises: ({ head }) => /^\s*tree[ \r]*\n/.test(head),
  read: (file, categories) => read(file.text(), categories),
};
