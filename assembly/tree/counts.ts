// Two classes whose weights are small counts, as a bootstrap's are. Each row then has a code of one byte, 2 × its weight
// + its class, so that the rows of a large node stay in the cache.
//
// A table turns a code into a u64 with three fields from the low end: the weight in class 1, the weight, and the squared
// weight. One integer addition sums all three, and a node needs no pairs (see tally.ts) for its narrow columns.

import { At } from '../core/memory';
import { Gain } from './gain';
import { CODE_TABLE_BYTES, Grower, TreeNode } from './grower';

const FIELD_BITS: u64 = 21;
const FIELD_MASK: u64 = (1 << FIELD_BITS) - 1;
const MOST_WEIGHT: f64 = 127;
/** After the u64 of each code comes its weight as an f64, negated in class 0. */
const SIGNED_WEIGHTS: usize = 8 * 256;

export class Counts {
  /** `codes` has the tables, and then the rows' codes. */
  @inline static ofRow(codes: usize, row: u32): u64 {
    return load<u64>(codes + ((<usize>load<u8>(codes + row, CODE_TABLE_BYTES)) << 3));
  }

  /** The address of a row's signed weight. */
  @inline static signedAt(codes: usize, row: u32): usize {
    return codes + SIGNED_WEIGHTS + ((<usize>load<u8>(codes + row, CODE_TABLE_BYTES)) << 3);
  }

  @inline static pairOfRow(codes: usize, row: u32): v128 {
    const signed = v128.load64_splat(Counts.signedAt(codes, row));
    return v128.shuffle<u64>(f64x2.pmax(signed, f64x2.splat(0)), f64x2.abs(signed), 0, 2);
  }

  /** Nodes that are not yet split have no rows in common, so their starts tell them apart. */
  @inline static ofNode(g: Grower, node: TreeNode): usize {
    return g.nodeCounts + ((<usize>node.start) << 3);
  }

  @inline static field(counts: u64, index: u64): f64 {
    return <f64>(<i32>((counts >> (index * FIELD_BITS)) & FIELD_MASK));
  }

  @inline static pair(counts: u64): v128 {
    return Gain.pair(Counts.field(counts, 0), Counts.field(counts, 1));
  }
}

/** Writes the codes of the `used` rows, once for the tree. Tells whether the weights and their sums fit. */
export function writeCodes(g: Grower, used: i32): bool {
  const weights = g.weights;
  const targets = g.targets;
  const codes = g.codes;
  let squares: f64 = 0;
  for (let at = g.rows, end = at + ((<usize>used) << 2); at < end; at += 4) {
    const entry = load<u32>(at);
    const weight = load<f64>(weights + entry);
    if (weight > MOST_WEIGHT) return false;
    squares += weight * weight;
    // Adding 2^52 leaves a whole number in the low bits.
    const whole = <i32>reinterpret<i64>(weight + 4503599627370496);
    store<u8>(codes + (entry >> 3), 2 * whole + load<i32>(targets + (entry >> 1)), CODE_TABLE_BYTES);
  }
  for (let code = 0; code < 256; code++) {
    const weight = <u64>(code >> 1);
    const at = codes + ((<usize>code) << 3);
    store<u64>(at, weight * (<u64>(code & 1) + (1 << FIELD_BITS) + (weight << (2 * FIELD_BITS))));
    store<f64>(at, <f64>((code >> 1) * (2 * (code & 1) - 1)), SIGNED_WEIGHTS);
  }
  return squares <= <f64>FIELD_MASK;
}

/** Keeps the sum of a node's rows in `g.nodeCounts`, and gives it. */
export function countNode(g: Grower, node: TreeNode): u64 {
  const codes = g.codes;
  let sum: u64 = 0;
  let at = g.rows + ((<usize>node.start) << 2);
  const end = g.rows + ((<usize>node.end) << 2);
  do {
    sum += Counts.ofRow(codes, load<u32>(at) >> 3);
    at += 4;
  } while (at < end);
  store<u64>(Counts.ofNode(g, node), sum);
  return sum;
}

/** Counts the smaller of a node's two children. The other has the rest. */
export function countChildren(g: Grower, node: TreeNode): void {
  const whole = load<u64>(Counts.ofNode(g, node));
  const middle = g.node(node.firstChild).end;
  const smaller = i32(node.end - middle < middle - node.start);
  const rest = whole - countNode(g, g.node(node.firstChild + smaller));
  store<u64>(Counts.ofNode(g, g.node(node.firstChild + 1 - smaller)), rest);
}

/** Gives the node being searched its totals. */
export function unpackCounts(g: Grower, node: TreeNode): void {
  const sum = load<u64>(Counts.ofNode(g, node));
  At.setDouble(g.totals, 0, Counts.field(sum, 1) - Counts.field(sum, 0));
  At.setDouble(g.totals, 1, Counts.field(sum, 0));
  g.weightSquares = Counts.field(sum, 2);
}
