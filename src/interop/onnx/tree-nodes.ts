// The nodes of one TreeEnsembleRegressor. It compares in float64 but answers in float32, so its leaves hold only whole
// numbers, and each tree has a column of the answer to itself.

import type { Graph } from './graph.js';

/** Float32 holds every whole number up to this. */
export const MAX_LEAF_NUMBER = 2 ** 24;

export interface Test {
  readonly feature: number;
  readonly threshold: number;
  /** Whether a cell on the threshold fails. */
  readonly isStrict?: boolean;
  readonly passesMissing?: boolean;
}

export class TreeNodes {
  private readonly trees: number[] = [];
  private readonly ids: number[] = [];
  private readonly modes: string[] = [];
  private readonly features: number[] = [];
  private readonly thresholds: number[] = [];
  private readonly passesMissing: number[] = [];
  private readonly ifTrue: number[] = [];
  private readonly ifFalse: number[] = [];
  private readonly leafTrees: number[] = [];
  private readonly leafIds: number[] = [];
  private readonly leafNumbers: number[] = [];
  private tree = -1;
  private root = 0;

  /** Starts a tree with the nodes 0 to `size` − 1, of which 0 is the root. */
  startTree(size: number): void {
    this.tree++;
    this.root = this.ids.length;
    for (let id = 0; id < size; id++) this.addNode();
  }

  /** Gives the id of a new node, which is a leaf until it is split. */
  addNode(): number {
    const id = this.ids.length - this.root;
    this.trees.push(this.tree);
    this.ids.push(id);
    this.modes.push('LEAF');
    this.features.push(0);
    this.thresholds.push(0);
    this.passesMissing.push(0);
    this.ifTrue.push(0);
    this.ifFalse.push(0);
    return id;
  }

  /** Nodes may share a child. ONNX Runtime reads false sides first, and refuses an `ifFalse` that it has met already. */
  split(id: number, { feature, threshold, isStrict, passesMissing }: Test, ifTrue: number, ifFalse: number): void {
    const at = this.root + id;
    this.modes[at] = isStrict ? 'BRANCH_LT' : 'BRANCH_LEQ';
    this.features[at] = feature;
    this.thresholds[at] = threshold;
    this.passesMissing[at] = Number(passesMissing ?? false);
    this.ifTrue[at] = ifTrue;
    this.ifFalse[at] = ifFalse;
  }

  setLeaf(id: number, number: number): void {
    this.leafTrees.push(this.tree);
    this.leafIds.push(id);
    this.leafNumbers.push(number);
  }

  /** Gives the number in each row's leaf of each tree, as int64. */
  walk(graph: Graph, matrix: string): string {
    const numbers = graph.apply('TreeEnsembleRegressor', [matrix], {
      n_targets: this.tree + 1,
      nodes_treeids: { ints: this.trees },
      nodes_nodeids: { ints: this.ids },
      nodes_modes: { strings: this.modes },
      nodes_featureids: { ints: this.features },
      nodes_values_as_tensor: { type: 'double', shape: [this.ids.length], values: this.thresholds },
      nodes_missing_value_tracks_true: { ints: this.passesMissing },
      nodes_truenodeids: { ints: this.ifTrue },
      nodes_falsenodeids: { ints: this.ifFalse },
      target_treeids: { ints: this.leafTrees },
      target_nodeids: { ints: this.leafIds },
      target_ids: { ints: this.leafTrees },
      target_weights: { floats: this.leafNumbers },
    });
    return graph.cast(numbers, 'int64');
  }
}
