// Chooses how each column's codes are stored for tallying. This changes no sum, only the additions that a row costs.
//
// - A track is a byte for each row, and costs one addition. It holds one column, or several whose codes occur in few
//   combinations: each combination is then a joint bin, which is spread over its columns' bins once for each node.
// - Sparse columns are lists, for each row, of the bins that are not their column's commonest.

import type { Bins } from '../../boosting.js';

/** A column may be sparse if no more than this share of its rows are outside its commonest bin. */
const SPARSE_SHARE = 0.4;
/** Lists of uneven length cost each row a mispredicted jump, which is worth about this many additions. */
const LIST_COST = 16;
/** An average node of a tree of 31 leaves tallies a tenth of the rows, which must repay spreading the joint bins. */
const ROWS_PER_JOINT_BIN = 40;
/** How many of the latest tracks a column tries to join, which keeps the time linear in the columns. */
const TRACKS_TRIED = 4;

export interface Track {
  readonly codes: Uint8Array;
  readonly columns: readonly number[];
  /** How many codes occur. Joint codes are numbered from 0. */
  readonly used: number;
  /** For each joint code, a row that has it. */
  readonly examples: readonly number[];
}

export interface Layout {
  readonly tracks: readonly Track[];
  readonly sparse: readonly number[];
  /** Each column's commonest bin. */
  readonly commonest: readonly number[];
}

export function codesOf({ codes, rows }: Bins, column: number): Uint8Array {
  return codes.subarray(column * rows, (column + 1) * rows);
}

function countCodes(codes: Uint8Array, counts: Int32Array): void {
  counts.fill(0);
  for (let row = 0; row < codes.length; row++) counts[codes[row]]++;
}

/** Numbers the combinations of two tracks' codes in `joint`, and gives a row of each; or stops when they pass `most`. */
function combine(first: Uint8Array, second: Uint8Array, most: number, joint: Uint8Array, seen: Uint16Array): number[] {
  const examples: number[] = [];
  for (let row = 0; row < joint.length; row++) {
    const both = (first[row] << 8) | second[row];
    if (seen[both] === 0) {
      seen[both] = examples.push(row);
      if (examples.length > most) break;
    }
    joint[row] = seen[both] - 1;
  }
  for (const row of examples) seen[(first[row] << 8) | second[row]] = 0;
  return examples;
}

function bundle(singles: Track[], rows: number): Track[] {
  const most = Math.min(256, rows / ROWS_PER_JOINT_BIN);
  const tracks = singles.filter(({ used }) => used >= most);
  const few = singles.filter(({ used }) => used < most).sort((a, b) => b.used - a.used);
  if (few.length < 2) return singles;
  const seen = new Uint16Array(2 ** 16);
  let joint = new Uint8Array(rows);
  for (const single of few) {
    let at = Math.max(0, tracks.length - TRACKS_TRIED);
    for (; at < tracks.length; at++) {
      const examples = combine(tracks[at].codes, single.codes, most, joint, seen);
      if (examples.length > most) continue;
      const { codes, columns } = tracks[at];
      tracks[at] = { codes: joint, columns: [...columns, ...single.columns], used: examples.length, examples };
      joint = columns.length > 1 ? (codes as typeof joint) : new Uint8Array(rows);
      break;
    }
    if (at === tracks.length) tracks.push(single);
  }
  return tracks;
}

export function chooseLayout(bins: Bins): Layout {
  const { rows, sizes } = bins;
  const counts = new Int32Array(256);
  const commonest: number[] = [];
  // For each column, how many rows are outside that bin.
  const uncommon: number[] = [];
  const singles = Array.from(sizes, (size, j): Track => {
    const codes = codesOf(bins, j);
    countCodes(codes, counts);
    let [mode, used] = [0, 0];
    for (let bin = 0; bin <= size; bin++) {
      if (counts[bin] > counts[mode]) mode = bin;
      if (counts[bin] > 0) used++;
    }
    commonest.push(mode);
    uncommon.push(rows - counts[mode]);
    return { codes, columns: [j], used, examples: [] };
  });
  const isSparse = (j: number): boolean => uncommon[j] <= SPARSE_SHARE * rows;
  const sparse = Array.from(sizes.keys()).filter(isSparse);
  const listCost = sparse.reduce((cost, j) => cost + uncommon[j] / rows, LIST_COST);
  const tracks = bundle(singles, rows);
  if (listCost < tracks.length) {
    const dense = bundle(
      singles.filter((_, j) => !isSparse(j)),
      rows,
    );
    if (listCost + dense.length < tracks.length) return { tracks: dense, sparse, commonest };
  }
  return { tracks, sparse: [], commonest };
}
