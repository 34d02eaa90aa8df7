// Reads the JSON that python/lanewise_export.py writes. docs/interop.md describes it.

import { describe, invalidModel, invalidOption, messageOf } from '../../core/errors.js';
import { Fields } from '../../core/saved/fields.js';
import type { Label } from '../../core/types.js';
import type { ImportedLink } from '../../imported/links.js';
import type { ForeignLinear, ForeignModel, Reader } from '../foreign.js';
import { readColumns } from './columns.js';
import { numbersOf, readTrees } from './trees.js';

const VERSION = 1;

const LINKS = /* @__PURE__ */ new Map<unknown, ImportedLink>([
  ['identity', 'identity'],
  ['log', 'log'],
  ['logit', 'logistic'],
  ['half-logit', 'logistic'],
  ['softmax', 'softmax'],
  ['one-vs-rest', 'normalizedSigmoid'],
  ['modified-huber', 'modifiedHuber'],
  ['none', 'none'],
]);

function parse(text: string): Fields {
  try {
    return new Fields(JSON.parse(text));
  } catch (error) {
    throw invalidModel(`it is from lanewise_export, but is cut short or damaged (${messageOf(error)}).`);
  }
}

function readLinear(file: Fields): ForeignLinear {
  const weights = file.list('coefficients') as number[][];
  file.check('coefficients', weights.every(Array.isArray), 'a list of lists');
  return { kind: 'linear', weights };
}

function readModel(file: Fields): ForeignModel {
  const { version, kind, link: name } = file.values;
  if (version !== VERSION) {
    throw invalidModel(
      `its format has version ${describe(version)}, and this release reads ${VERSION}. ` +
        'Write it with the lanewise_export.py of this release, or update Lanewise.',
    );
  }
  if (kind !== 'forest' && kind !== 'boosting' && kind !== 'linear') {
    throw invalidModel(`it is a model of the kind ${describe(kind)}, which is not supported.`);
  }
  const classes = file.has('classes') ? (file.list('classes') as Label[]) : undefined;
  const head = { source: 'scikit-learn', classes, ...readColumns(file, kind === 'linear') } as const;
  if (kind === 'forest') {
    const outputs = classes?.length ?? 1;
    return { ...head, outputs, link: 'identity', body: readTrees(file, outputs, true) };
  }
  const link = LINKS.get(name);
  if (!link || (classes && link === 'identity')) throw invalidModel(`its link ${describe(name)} is not supported.`);
  const baseline = numbersOf(file, 'baseline');
  const outputs = baseline.length;
  const body = kind === 'linear' ? readLinear(file) : readTrees(file, outputs, false);
  return { ...head, outputs, baseline, link, scale: name === 'half-logit' ? 2 : 1, body };
}

export const scikitLearnReader: Reader = {
  recognises: ({ head }) => /^\s*\{/.test(head) && /"format"\s*:\s*"lanewise\\?\/scikit-learn"/.test(head),
  read(file, categories) {
    if (categories) {
      throw invalidOption('importModel: a scikit-learn model takes no categories, since its encoders have them.');
    }
    return readModel(parse(file.text()));
  },
};
