// From categories to codes. A level's code is its place in a list; two more codes follow those of the levels.

import { describe, limitExceeded } from '../../core/errors.js';
import type { Label } from '../../core/types.js';
import { count } from '../../data/limits.js';
import type { ColumnRule } from '../../imported/column-rules.js';
import { freeName, type Graph } from './graph.js';
import { refusal } from './messages.js';
import { MAX_LEAF_NUMBER, type Test, TreeNodes } from './tree-nodes.js';

/** An int64 column of codes. */
export interface Codes {
  readonly value: string;
  /** The code of a category that is no level, which is also the number of levels. A missing cell has the next. */
  readonly unseen: number;
}

/** Each value as text. `owner` says whose they are. */
export function spell(values: Iterable<Label>, owner: string): Map<string, Label> {
  const spellings = new Map<string, Label>();
  for (const value of values) {
    const other = spellings.get(String(value)) ?? value;
    if (other !== value) {
      throw refusal(`${owner} has both ${describe(other)} and ${describe(value)}, which are the same as strings.`);
    }
    spellings.set(String(value), value);
  }
  return spellings;
}

/** The string that stands for a missing cell among these. */
export function missingText(spellings: ReadonlyMap<string, Label>): string {
  return spellings.has('') ? freeName('<missing>', spellings) : '';
}

/** `codes` has the code of each string that is not simply unseen. */
export function codesOfText(graph: Graph, column: string, codes: ReadonlyMap<string, number>, unseen: number): Codes {
  const value = graph.apply('LabelEncoder', [column], {
    keys_strings: { strings: Array.from(codes.keys()) },
    values_int64s: { ints: Array.from(codes.values()) },
    default_int64: unseen,
  });
  return { value, unseen };
}

type Rounding = ColumnRule['rounding'];

/** The test that the cells pass which round to less than a whole number. */
function belowWhole(whole: number, rounding: Rounding): Omit<Test, 'feature'> {
  if (rounding === 'trunc') return whole > 0 ? { threshold: whole, isStrict: true } : { threshold: whole - 1 };
  const single = Float32Array.of(whole);
  const bits = new Int32Array(single.buffer);
  // Steps to the next float32 down. Cells part halfway to it, and one there rounds to the even side.
  const step = (): number => {
    bits[0] += whole > 0 ? -1 : 1;
    return single[0];
  };
  const threshold = (whole + (whole === 0 ? -(2 ** -149) : step())) / 2;
  return { threshold, isStrict: Math.fround(threshold) >= whole };
}

/** In this opset LabelEncoder has no float64 keys, so a tree searches the levels by halves. */
export function codesOfNumbers(
  graph: Graph,
  matrix: string,
  feature: number,
  levels: readonly Label[],
  rounding?: Rounding,
): Codes {
  const unseen = levels.length;
  if (unseen >= MAX_LEAF_NUMBER) {
    throw limitExceeded(
      `A column has ${count(unseen)} numeric categories; toOnnx takes ${count(MAX_LEAF_NUMBER - 1)}.`,
    );
  }
  const order = Array.from(levels.keys()).sort((a, b) => (levels[a] as number) - (levels[b] as number));
  const nodes = new TreeNodes();
  const leaf = (code: number): number => {
    const id = nodes.addNode();
    nodes.setLeaf(id, code);
    return id;
  };
  const search = (start: number, end: number): number => {
    if (start === end) return leaf(unseen);
    const middle = (start + end) >> 1;
    const level = levels[order[middle]] as number;
    const [isBelow, isUpTo] = rounding
      ? [belowWhole(level, rounding), belowWhole(level + 1, rounding)]
      : [{ threshold: level, isStrict: true }, { threshold: level }];
    const [below, upTo] = [nodes.addNode(), nodes.addNode()];
    nodes.split(below, { feature, ...isBelow }, search(start, middle), upTo);
    nodes.split(upTo, { feature, ...isUpTo }, leaf(order[middle]), search(middle + 1, end));
    return below;
  };
  nodes.startTree(1);
  // Only NaN fails this test.
  nodes.split(0, { feature, threshold: Number.POSITIVE_INFINITY }, search(0, unseen), leaf(unseen + 1));
  return { value: nodes.walk(graph, matrix), unseen };
}
