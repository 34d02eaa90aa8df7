// The trees that XGBoost's estimators predict with.

import { invalidModel } from '../../core/errors.js';
import type { Fields } from '../../core/saved/fields.js';
import type { ForeignTree } from '../foreign.js';
import { newTally, type Tally } from '../limits.js';
import { countOf, floatsOf, numbersOf } from './json.js';

/** XGBoost holds a code in a float32. */
const CODE_LIMIT = 2 ** 24;

/** By node, the codes that go right. */
function readSets(tree: Fields, left: ArrayLike<number>, tally: Tally): Map<number, number[]> {
  const codes = Array.from(numbersOf(tree, 'categories'));
  tally('category entries', codes.length);
  const isCode = (code: number): boolean => Number.isInteger(code) && code >= 0 && code < CODE_LIMIT;
  tree.check('categories', codes.every(isCode), 'a list of codes');
  const [starts, sizes] = [numbersOf(tree, 'categories_segments'), numbersOf(tree, 'categories_sizes')];
  const types = numbersOf(tree, 'split_type');
  const sets = new Map<number, number[]>();
  let end = 0;
  for (const [k, node] of Array.from(numbersOf(tree, 'categories_nodes')).entries()) {
    const fits = starts[k] >= end && sizes[k] >= 0 && starts[k] + sizes[k] <= codes.length;
    tree.check('categories_segments', fits, 'in order, and within the categories');
    end = starts[k] + sizes[k];
    // A split that pruning has made a leaf keeps its set.
    if (types[node] === 1 && left[node] !== -1) sets.set(node, codes.slice(starts[k], end));
  }
  for (let node = 0; node < left.length; node++) {
    const isKnown = left[node] === -1 || types[node] === 0 || sets.has(node);
    if (!isKnown) throw tree.refusal('split_type', 'a threshold or a listed set for each split');
  }
  return sets;
}

function readTree(tree: Fields, output: number, weight: number, tally: Tally): ForeignTree {
  if (countOf(tree.object('tree_param'), 'size_leaf_vector') > 1) {
    throw invalidModel('it has vector leaves (multi_strategy "multi_output_tree"), which are not supported.');
  }
  const left = numbersOf(tree, 'left_children');
  tally('nodes', left.length);
  // A leaf's value is in the place of a threshold.
  const conditions = floatsOf(tree, 'split_conditions');
  return {
    output,
    left,
    right: numbersOf(tree, 'right_children'),
    feature: numbersOf(tree, 'split_indices'),
    threshold: conditions,
    missingLeft: numbersOf(tree, 'default_left'),
    sets: readSets(tree, left, tally),
    value: weight === 1 ? conditions : conditions.map((value) => value * weight),
    weight: floatsOf(tree, 'sum_hessian'),
  };
}

/** Early stopping leaves the rounds after the best in the file. */
function treesInUse(model: Fields, attributes: Fields, outputs: number): number {
  if (!attributes.has('best_iteration')) return Number.POSITIVE_INFINITY;
  const rounds = countOf(attributes, 'best_iteration') + 1;
  const perRound = outputs * countOf(model.object('gbtree_model_param'), 'num_parallel_tree');
  const starts = model.has('iteration_indptr') ? numbersOf(model, 'iteration_indptr') : undefined;
  const count = starts ? starts[Math.min(rounds, starts.length - 1)] : rounds * perRound;
  model.check('iteration_indptr', Number.isInteger(count) && count > 0, 'a list of where each round starts');
  return count;
}

/** `model` is the booster's own, or that of the gbtree inside a dart. */
export function readTrees(booster: Fields, model: Fields, attributes: Fields, outputs: number): ForeignTree[] {
  const tally = newTally();
  tally('trees', model.list('trees').length);
  const trees = model.objects('trees');
  const groups = numbersOf(model, 'tree_info');
  model.check('trees', trees.length === countOf(model.object('gbtree_model_param'), 'num_trees'), 'complete');
  model.check('tree_info', groups.length === trees.length, 'an output for each tree');
  // In release 3.4 dart is part of gbtree, and the weights have moved.
  const owner = booster.values.name === 'dart' ? booster : model.has('weight_drop') ? model : undefined;
  const weights = owner && floatsOf(owner, 'weight_drop');
  owner?.check('weight_drop', weights?.length === trees.length, 'a weight for each tree');
  return trees.slice(0, treesInUse(model, attributes, outputs)).map((tree, t) => {
    tree.check('id', tree.values.id === t, 'its place in the list');
    return readTree(tree, groups[t], weights?.[t] ?? 1, tally);
  });
}
