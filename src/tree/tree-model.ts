import type { Criterion, TreeBackend } from '../backend/tree.js';
import type { Input } from '../core/input.js';
import type { Fields } from '../core/saved/fields.js';
import type { Label } from '../core/types.js';
import type { Levels } from '../data/levels.js';
import { checkTableSize } from '../data/limits.js';
import { asMatrix, type Matrix } from '../data/matrix.js';
import { ANY_CELLS, readTable } from '../data/read.js';
import { Schema } from '../data/schema.js';
import { sliceRows, type Table } from '../data/table.js';
import { loadClasses } from '../data/targets.js';
import type { Forest } from '../ensemble/ensemble.js';
import type { Tree } from '../ensemble/tree.js';
import { argmax } from '../numeric/dense.js';
import { loadTree } from './load-tree.js';
import { importancesOf, normalize } from './summary.js';
import { withWinners } from './walk.js';

/** Probabilities held at a time when only labels are wanted. */
const VALUES_PER_BLOCK = 2 ** 20;
/** Up to this many classes, labels come from every class's probability. Past it, only from the classes in the leaves. */
const FEW_CLASSES = 32;

/** What the trees of a model were fitted on. */
export interface Domain {
  readonly schema: Schema;
  /** Only for classification. */
  readonly classes: Levels | undefined;
}

/** A weighted mean of one tree or many: the fitted state of every tree and forest estimator. */
export class TreeModel implements Domain {
  readonly schema: Schema;
  readonly classes: Levels | undefined;
  readonly forest: Forest;
  private readonly totalWeight: number;
  private importances: Float64Array | undefined;
  /** A lone tree, with each leaf's likeliest class as its value. */
  private winners: Forest | undefined;

  constructor({ schema, classes }: Domain, trees: readonly Tree[], weights?: Float64Array) {
    this.schema = schema;
    this.classes = classes;
    if (classes) Object.freeze(classes.values);
    this.forest = { trees, weights: weights ?? new Float64Array(trees.length).fill(1), classCount: classes?.size ?? 0 };
    this.totalWeight = this.forest.weights.reduce((sum, weight) => sum + weight, 0);
  }

  static load(saved: Fields, isClassifier: boolean, treeCount: number): TreeModel {
    const schema = Schema.load(saved.object('schema'), true);
    const classes = isClassifier ? loadClasses(saved, 'classes') : undefined;
    const trees = saved.objects('trees').map((tree) => loadTree(tree, schema, classes?.size ?? 0));
    saved.check('trees', trees.length === treeCount, `of length ${treeCount}`);
    const weights = saved.array('weights', [Float64Array], { length: treeCount, least: 0, most: 1 });
    const hasWeight = weights.some((weight) => weight > 0);
    saved.check('weights', hasWeight, 'above 0 for any tree');
    return new TreeModel({ schema, classes }, trees, weights);
  }

  save(): object {
    const { trees, weights } = this.forest;
    return { schema: this.schema.save(), classes: this.classes?.values ?? null, trees, weights };
  }

  read(X: Input): Table {
    return readTable(X, this.schema, ANY_CELLS);
  }

  /** Each row's probabilities, or its value. */
  means(backend: TreeBackend, table: Table): Float64Array {
    if (table.rows === 0) return new Float64Array(0);
    checkTableSize('The result', table.rows, 1, 8 * this.forest.classCount);
    const sums = backend.sumLeaves(this.forest, table);
    for (let i = 0; i < sums.length; i++) sums[i] /= this.totalWeight;
    return sums;
  }

  probabilities(backend: TreeBackend, X: Input): Matrix {
    return asMatrix(this.means(backend, this.read(X)), this.forest.classCount);
  }

  /** Each row's likeliest class. */
  labels(backend: TreeBackend, X: Input): Label[] {
    const { values } = this.classes as Levels;
    const codes = this.likeliestCodes(backend, this.read(X));
    const labels = new Array<Label>(codes.length);
    for (let row = 0; row < codes.length; row++) labels[row] = values[codes[row]];
    return labels;
  }

  private likeliestCodes(backend: TreeBackend, table: Table): Int32Array | Float64Array {
    const { trees, classCount } = this.forest;
    if (table.rows === 0) return new Int32Array(0);
    if (classCount > FEW_CLASSES) {
      if (trees.length > 1 || this.totalWeight !== 1) return backend.voteLeaves(this.forest, table, this.totalWeight);
      this.winners ??= { trees: [withWinners(trees[0], classCount)], weights: Float64Array.of(1), classCount: 0 };
      return backend.sumLeaves(this.winners, table);
    }
    const blockRows = Math.ceil(VALUES_PER_BLOCK / classCount);
    const codes = new Int32Array(table.rows);
    for (let first = 0; first < table.rows; first += blockRows) {
      const means = this.means(backend, sliceRows(table, first, first + blockRows));
      for (let at = 0, row = first; at < means.length; at += classCount) codes[row++] = argmax(means, at, classCount);
    }
    return codes;
  }

  /** The weighted mean of the trees' importances. */
  featureImportances(criterion: Criterion): Float64Array {
    if (!this.importances) {
      const sums = new Float64Array(this.schema.cols);
      for (const [t, tree] of this.forest.trees.entries()) {
        const shares = importancesOf(tree, criterion, sums.length);
        for (let j = 0; j < sums.length; j++) sums[j] += this.forest.weights[t] * shares[j];
      }
      this.importances = normalize(sums);
    }
    return this.importances.slice();
  }
}
