import { resized } from '../data/table.js';
import type { Tree } from '../ensemble/tree.js';

/** Writes a tree node by node, in breadth-first order. A node's entries come before the call that adds it. */
export class TreeBuilder {
  private readonly childStart: Int32Array;
  private readonly feature: Int32Array;
  private readonly threshold: Float64Array;
  private readonly missing: Int32Array;
  private readonly samples: Int32Array;
  private readonly weight: Float64Array;
  private readonly variance: Float64Array;
  private readonly entryStart: Int32Array;
  private entryKey: Int32Array;
  private entryValue: Float64Array;
  private entries = 0;
  private count = 0;

  constructor(nodes: number, isRegression: boolean) {
    this.childStart = new Int32Array(nodes + 1);
    this.feature = new Int32Array(nodes);
    this.threshold = new Float64Array(nodes);
    this.missing = new Int32Array(nodes);
    this.samples = new Int32Array(nodes);
    this.weight = new Float64Array(nodes);
    this.variance = new Float64Array(isRegression ? nodes : 0);
    this.entryStart = new Int32Array(nodes + 1);
    this.entryKey = new Int32Array(nodes);
    this.entryValue = new Float64Array(nodes);
    this.childStart[0] = 1;
  }

  addEntry(key: number, value: number): void {
    if (this.entries === this.entryKey.length) {
      this.entryKey = resized(this.entryKey, 2 * this.entries);
      this.entryValue = resized(this.entryValue, 2 * this.entries);
    }
    this.entryKey[this.entries] = key;
    this.entryValue[this.entries++] = value;
  }

  addSplit(feature: number, branches: number, threshold: number, missing: number): void {
    const node = this.count++;
    this.feature[node] = feature;
    this.threshold[node] = threshold;
    this.missing[node] = missing;
    this.childStart[node + 1] = this.childStart[node] + branches;
    this.entryStart[node + 1] = this.entries;
  }

  addLeaf(samples: number, weight: number, variance: number): void {
    this.samples[this.count] = samples;
    this.weight[this.count] = weight;
    if (this.variance.length > 0) this.variance[this.count] = variance;
    this.addSplit(-1, 0, 0, -1);
  }

  finish(): Tree {
    const { childStart, feature, threshold, missing, samples, weight, variance, entryStart } = this;
    for (let node = this.count - 1; node >= 0; node--) {
      for (let child = childStart[node]; child < childStart[node + 1]; child++) {
        samples[node] += samples[child];
        weight[node] += weight[child];
      }
    }
    const entries = {
      entryStart,
      entryKey: this.entryKey.slice(0, this.entries),
      entryValue: this.entryValue.slice(0, this.entries),
    };
    return { childStart, feature, threshold, missing, samples, weight, variance, ...entries };
  }
}

/** Weights by class, summed in time that follows the classes present and not the number that exist. */
export class ClassTally {
  private readonly weights: number[] = [];
  private present: number[] = [];

  add(label: number, weight: number): void {
    while (this.weights.length <= label) this.weights.push(0);
    if (this.weights[label] === 0) this.present.push(label);
    this.weights[label] += weight;
  }

  /** Adds the leaf that these weights make, and starts again from nothing. */
  addLeafTo(builder: TreeBuilder, samples: number): void {
    if (this.present.length > 1) this.present.sort((a, b) => a - b);
    let total = 0;
    for (const label of this.present) {
      builder.addEntry(label, this.weights[label]);
      total += this.weights[label];
      this.weights[label] = 0;
    }
    this.present = [];
    builder.addLeaf(samples, total, 0);
  }
}
