// Turns a split on one of the source's features into a split on the user's column, which sends every cell the same way.

import { invalidModel } from '../core/errors.js';
import type { Schema } from '../data/schema.js';
import { foldThreshold } from './fold-threshold.js';
import type { CategoryFeature, ForeignFeature, ForeignTree, ForeignTrees, NumberFeature } from './foreign.js';
import type { Tally } from './limits.js';

export interface FoldedSplit {
  readonly column: number;
  /** Branch 0 is the source's right child. */
  readonly isSwapped: boolean;
  readonly threshold: number;
  readonly missing: number;
  /** -1 on a numeric column. */
  readonly unseen: number;
  /** In ascending order, the categories that do not go with the unseen. */
  readonly departures?: Int32Array;
}

/** Whether a feature's value goes left. */
type Test = (value: number) => boolean;

function codesByValue({ listed }: CategoryFeature): Map<number, number[]> {
  const codes = new Map<number, number[]>();
  for (const [code, value] of listed) {
    if (!codes.get(value)?.push(code)) codes.set(value, [code]);
  }
  return codes;
}

export function splitFolder(
  { comparison, setsGo }: ForeignTrees,
  features: readonly ForeignFeature[],
  schema: Schema,
  tally: Tally,
): (tree: ForeignTree, node: number, where: string) => FoldedSplit {
  const thresholds = new Map<NumberFeature, Map<number, number>>();
  const inverses = new Map<CategoryFeature, Map<number, number[]>>();

  function onNumbers(feature: NumberFeature, test: Test, given: number): FoldedSplit {
    const { column, ofNumber, missing } = feature;
    const goesLeft: Test = ofNumber ? (cell) => test(ofNumber(cell)) : test;
    const known = thresholds.get(feature) ?? new Map<number, number>();
    const threshold = known.get(given) ?? foldThreshold(goesLeft, given);
    thresholds.set(feature, known.set(given, threshold));
    const lowest = goesLeft(-Number.MAX_VALUE);
    return { column, isSwapped: !lowest, threshold, missing: Number(test(missing) !== lowest), unseen: -1 };
  }

  /** A superset of the categories that depart, found without a look at them all where that is possible. */
  function suspects(feature: CategoryFeature, test: Test, set: Set<number> | undefined): number[] {
    const usual = test(feature.unseen);
    if (test(feature.unlisted) !== usual) return Array.from(schema.categories.get(feature.column)?.values.keys() ?? []);
    if (!set || usual === (setsGo === 'left')) return Array.from(feature.listed.keys());
    const inverse = inverses.get(feature) ?? codesByValue(feature);
    inverses.set(feature, inverse);
    return Array.from(new Set(set).add(Number.NaN)).flatMap((value) => inverse.get(value) ?? []);
  }

  function onCategories(feature: CategoryFeature, test: Test, set: Set<number> | undefined): FoldedSplit {
    const { column, listed, unlisted, unseen, missing } = feature;
    const usual = test(unseen);
    const codes = suspects(feature, test, set);
    tally('category tests', codes.length);
    const departures = new Int32Array(codes.filter((code) => test(listed.get(code) ?? unlisted) !== usual)).sort();
    tally('category entries', departures.length);
    return {
      column,
      isSwapped: false,
      threshold: 0,
      missing: Number(!test(missing)),
      unseen: Number(!usual),
      departures,
    };
  }

  return (tree, node, where) => {
    const index = tree.feature[node];
    const feature = Number.isInteger(index) ? features[index] : undefined;
    if (!feature) throw invalidModel(`${where} splits on a feature that the model does not have.`);
    const [members, threshold] = [tree.sets?.get(node), tree.threshold[node]];
    if (!members && (typeof threshold !== 'number' || Number.isNaN(threshold))) {
      throw invalidModel(`${where} has a threshold that is not a number.`);
    }
    tally('category tests', members?.length ?? 0);
    const set = members && new Set(Array.from(members));
    const missingLeft = Boolean(tree.missingLeft[node]);
    const test: Test = (value) => {
      if (Number.isNaN(value)) return missingLeft;
      if (set) return set.has(value) === (setsGo === 'left');
      return comparison === '<' ? value < threshold : value <= threshold;
    };
    if (!('listed' in feature)) {
      if (set) throw invalidModel(`${where} splits a numeric column by categories.`);
      return onNumbers(feature, test, threshold);
    }
    if (!schema.categories.get(feature.column)?.size) throw invalidModel(`${where} splits a column of no categories.`);
    return onCategories(feature, test, set);
  };
}
