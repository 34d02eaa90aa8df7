// The saved state of a single tree or a forest.

import type { Fields } from '../core/saved/fields.js';
import { Schema } from '../data/schema.js';
import { loadClasses } from '../data/targets.js';
import { averageOf, type TreeEnsemble } from '../ensemble/ensemble.js';
import { loadTrees, saveTrees } from './saved-trees.js';

export function saveAverage({ schema, classes, forests }: TreeEnsemble): object {
  const [{ trees, weights }] = forests;
  return { schema: schema.save(), classes: classes?.values ?? null, trees: saveTrees(trees), weights };
}

export function loadAverage(saved: Fields, isClassifier: boolean, treeCount: number): TreeEnsemble {
  const schema = Schema.load(saved.object('schema'), true);
  const classes = isClassifier ? loadClasses(saved, 'classes') : undefined;
  const trees = loadTrees(saved, schema, classes?.size ?? 0, treeCount);
  const weights = saved.array('weights', [Float64Array], { length: treeCount, least: 0, most: 1 });
  const hasWeight = weights.some((weight) => weight > 0);
  saved.check('weights', hasWeight, 'above 0 for any tree');
  return averageOf({ schema, classes }, trees, weights);
}
