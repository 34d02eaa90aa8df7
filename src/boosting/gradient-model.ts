// The fitted state of histogram boosting.

import type { Fields } from '../core/saved/fields.js';
import { Schema } from '../data/schema.js';
import { LARGEST_TARGET, loadClasses, outputsFor } from '../data/targets.js';
import { loadTree } from '../tree/load-tree.js';
import type { Domain } from '../tree/tree-model.js';
import { AdditiveModel } from './additive-model.js';
import type { Ensemble } from './boosted.js';
import type { BoostingResult } from './gradient-rounds.js';

export function gradientModel(domain: Domain, result: BoostingResult): BoostingResult & Ensemble {
  const { baseline } = result;
  const forests = result.trees.map((trees) => ({
    trees,
    weights: new Float64Array(trees.length).fill(1),
    classCount: 0,
  }));
  const decide = (sums: Float64Array): Float64Array => {
    for (let at = 0; at < sums.length; ) for (let k = 0; k < baseline.length; k++) sums[at++] += baseline[k];
    return sums;
  };
  return { ...result, model: new AdditiveModel(domain, forests), decide, logitScale: 1 };
}

export function saveGradientModel(state: BoostingResult & Ensemble): object {
  const { model, baseline, trees, importances, converged, lossCurve, validationLossCurve } = state;
  const domain = { schema: model.schema.save(), classes: model.classes?.values ?? null };
  return { ...domain, baseline, trees: trees.flat(), importances, converged, lossCurve, validationLossCurve };
}

export function loadGradientModel(saved: Fields, classifies: boolean): BoostingResult & Ensemble {
  const schema = Schema.load(saved.object('schema'), true);
  const classes = classifies ? loadClasses(saved, 'classes') : undefined;
  saved.check('classes', classes?.size !== 1, 'two or more labels');
  const outputs = outputsFor(classes);
  const [lossCurve, validationLossCurve] = ['lossCurve', 'validationLossCurve'].map((name) =>
    saved.array(name, [Float64Array], { least: 0, most: Number.MAX_VALUE }),
  );
  const rounds = lossCurve.length;
  const trees = saved.objects('trees').map((tree) => loadTree(tree, schema, 0));
  saved.check('trees', rounds > 0 && trees.length === rounds * outputs, 'a tree for each output and round');
  return gradientModel(
    { schema, classes },
    {
      baseline: saved.array('baseline', [Float64Array], {
        length: outputs,
        least: -2 * LARGEST_TARGET,
        most: 2 * LARGEST_TARGET,
      }),
      trees: Array.from({ length: outputs }, (_, k) => trees.slice(k * rounds, (k + 1) * rounds)),
      importances: saved.array('importances', [Float64Array], { length: schema.cols, least: 0, most: 1 }),
      converged: saved.flag('converged'),
      lossCurve,
      validationLossCurve,
    },
  );
}
