// A tree lists its splits and its leaves apart. A child below 0 is the leaf ~child.

import { invalidModel } from '../../core/errors.js';
import type { ForeignTree } from '../foreign.js';
import { newTally, type Tally } from '../limits.js';
import type { Section } from './sections.js';

// A decision type has two flags, and then what counts as missing: nothing, zero or NaN.
const CATEGORICAL = 1;
const DEFAULT_LEFT = 2;
const MISSING_SHIFT = 2;
const ZERO_IS_MISSING = 1;
const NAN_IS_MISSING = 2;
const DECISION_TYPES = 12;

/** How the splits read one column. */
export interface ColumnUse {
  hasZeroMissing: boolean;
  hasNanMissing: boolean;
  /** The categories in any set. Nothing, if no split is on categories. */
  codes?: Set<number>;
}

/** Each set is a run of 32-bit words, with a bit for each category that goes left. */
function readSets(section: Section, splits: number, tally: Tally): number[][] {
  const count = section.integer('num_cat', 0);
  if (count === 0) return [];
  if (count > splits) throw invalidModel(`${section.name} has more sets of categories than splits.`);
  const bounds = section.integers('cat_boundaries', count + 1, 0, 2 ** 31);
  tally('category tests', bounds[count]);
  const words = section.integers('cat_threshold', bounds[count], 0, 2 ** 32);
  if (bounds.some((bound, i) => bound > bounds[i + 1])) throw invalidModel(`the sets of ${section.name} overlap.`);
  return Array.from({ length: count }, (_, i) => {
    const codes: number[] = [];
    for (let at = bounds[i]; at < bounds[i + 1]; at++) {
      const before = codes.length;
      for (let bits = words[at] | 0; bits !== 0; bits &= bits - 1) {
        codes.push(32 * (at - bounds[i]) + 31 - Math.clz32(bits & -bits));
      }
      if (codes.length > before) tally('category entries', codes.length - before);
    }
    return codes;
  });
}

function readTree(
  section: Section,
  output: number,
  cols: number,
  uses: Map<number, ColumnUse>,
  tally: Tally,
): ForeignTree {
  if (section.has('is_linear=') && section.text('is_linear') !== '0') {
    throw invalidModel('it has linear leaves (linear_tree), which are not supported.');
  }
  const leaves = section.integer('num_leaves', 1);
  const splits = leaves - 1;
  const leafValues = section.numbers('leaf_value', leaves);
  const ofSplits = (key: string, least: number, end: number): number[] =>
    splits > 0 ? section.integers(key, splits, least, end) : [];
  const [left, right] = ['left_child', 'right_child'].map((key) =>
    ofSplits(key, -leaves, splits).map((child) => (child < 0 ? splits + ~child : child)),
  );
  const feature = ofSplits('split_feature', 0, cols);
  const threshold = splits > 0 ? section.numbers('threshold', splits) : [];
  const allSets = readSets(section, splits, tally);
  const sets = new Map<number, number[]>();
  const missingLeft = ofSplits('decision_type', 0, DECISION_TYPES).map((type, node) => {
    const use = uses.get(feature[node]) ?? { hasZeroMissing: false, hasNanMissing: false };
    uses.set(feature[node], use);
    const missing = type >> MISSING_SHIFT;
    use.hasNanMissing ||= missing === NAN_IS_MISSING;
    if (type & CATEGORICAL) {
      const set = allSets[threshold[node]];
      if (!set) throw invalidModel(`${section.name} splits by a set of categories that it does not have.`);
      tally('category tests', set.length);
      sets.set(node, set);
      use.codes ??= new Set();
      for (const code of set) use.codes.add(code);
      return 0;
    }
    use.hasZeroMissing ||= missing === ZERO_IS_MISSING;
    // Where training had no missing cell, one counts as 0.
    return missing === 0 ? Number(threshold[node] >= 0) : type & DEFAULT_LEFT;
  });
  const atLeaves = new Array<number>(leaves).fill(-1);
  const atSplits = new Array<number>(splits).fill(0);
  const counts = splits === 0 ? [1] : section.has('leaf_count=') && section.numbers('leaf_count', leaves);
  return {
    output,
    left: left.concat(atLeaves),
    right: right.concat(atLeaves),
    feature: feature.concat(atLeaves),
    threshold: threshold.concat(atLeaves),
    missingLeft: missingLeft.concat(atLeaves),
    sets,
    value: atSplits.concat(leafValues),
    weight: counts ? atSplits.concat(counts) : undefined,
  };
}

export function readTrees(
  sections: readonly Section[],
  outputs: number,
  cols: number,
): { trees: ForeignTree[]; uses: Map<number, ColumnUse> } {
  const tally = newTally();
  for (const section of sections) tally('nodes', 2 * section.integer('num_leaves', 1) - 1);
  const uses = new Map<number, ColumnUse>();
  return { trees: sections.map((section, t) => readTree(section, t % outputs, cols, uses, tally)), uses };
}
