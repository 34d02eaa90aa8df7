// A model in its own library's terms: what a reader gives, and build.ts takes. The builder checks every index, size and
// number here, so a reader need only make sure that its lists are lists, and refuse what it does not support.

import type { Label } from '../core/types.js';
import type { ColumnRule } from '../imported/column-rules.js';
import type { ImportedLink } from '../imported/links.js';
import type { ModelSource } from '../imported/state.js';
import type { ModelFile } from './model-file.js';

/** One of the columns that a user passes. */
export interface ForeignColumn extends ColumnRule {
  /** Makes the column categorical. A category's code is its place in this list. */
  readonly categories?: readonly Label[];
  /** Training had missing cells here, so a record may lack the key. */
  readonly isOptional?: boolean;
}

/** What the source's model sees of a numeric column. */
export interface NumberFeature {
  readonly column: number;
  /** Never rises or never falls, and gives no NaN, over all finite doubles. Without it, the cell is used as it is. */
  readonly ofNumber?: (cell: number) => number;
  /** `ofNumber` as `(cell − offset) × slope + shift`, which a linear model needs. */
  readonly line?: { readonly offset: number; readonly slope: number; readonly shift: number };
  /** The value for a missing cell. Here and below, NaN is missing to a tree, and an error to a linear model. */
  readonly missing: number;
}

/** What the source's model sees of a categorical column. */
export interface CategoryFeature {
  readonly column: number;
  /** Values by category code. A one-hot feature lists one. */
  readonly listed: ReadonlyMap<number, number>;
  /** The value for the column's other categories. */
  readonly unlisted: number;
  readonly unseen: number;
  readonly missing: number;
}

export type ForeignFeature = NumberFeature | CategoryFeature;

/** Lists with an item for each node. Node 0 is the root, and nodes that it does not reach are ignored. */
export interface ForeignTree {
  /** Which raw score the tree adds to. 0 if its leaves hold shares. */
  readonly output: number;
  /** -1 for a leaf. */
  readonly left: ArrayLike<number>;
  readonly right: ArrayLike<number>;
  /** An index into the model's `features`. */
  readonly feature: ArrayLike<number>;
  /** May be infinite. */
  readonly threshold: ArrayLike<number>;
  /** Whether a feature that is NaN goes left. */
  readonly missingLeft: ArrayLike<number | boolean>;
  /** By node, the values of a `CategoryFeature` that go the way of `setsGo`. Such a node's threshold is not read. */
  readonly sets?: ReadonlyMap<number, ArrayLike<number>>;
  /** What a leaf adds, with any learning rate or tree weight applied. With `holdsShares`, a row of classes for each node. */
  readonly value: ArrayLike<number>;
  /** The training rows, or their weight, in each node. Only the leaves' are read. */
  readonly weight?: ArrayLike<number>;
}

export interface ForeignTrees {
  readonly kind: 'trees';
  /** In the order of summing. */
  readonly trees: readonly ForeignTree[];
  /** A row goes left if `feature comparison threshold`. */
  readonly comparison: '<=' | '<';
  readonly setsGo: 'left' | 'right';
  /** Each output is the mean of its trees, not their sum. */
  readonly isMean?: boolean;
  /** A leaf has a weight for each output, and adds their shares. */
  readonly holdsShares?: boolean;
}

export interface ForeignLinear {
  readonly kind: 'linear';
  /** For each output, a weight for each feature. */
  readonly weights: readonly ArrayLike<number>[];
}

export interface ForeignModel {
  readonly source: ModelSource;
  readonly names?: readonly string[];
  /** The library writes a space in a name as an underscore, so input may have either. */
  readonly hidesSpaces?: boolean;
  readonly columns: readonly ForeignColumn[];
  readonly features: readonly ForeignFeature[];
  readonly body: ForeignTrees | ForeignLinear;
  /** The number of raw scores. */
  readonly outputs: number;
  /** Added to each raw score: an intercept, or a base margin. */
  readonly baseline?: ArrayLike<number>;
  readonly link: ImportedLink;
  /** Multiplies the raw scores before the link. Above 0, and 1 by default. */
  readonly scale?: number;
  /** Makes the model a classifier. A number stands for the labels from 0 up. The option `classes` replaces either. */
  readonly classes?: readonly Label[] | number;
}

/** The option `categories`: by a column's name or index, the categories that its codes 0, 1, … stand for. */
export type CategoryNames = Readonly<Record<string | number, readonly Label[]>>;

export interface Reader {
  /** Judges by the start of the file. */
  recognises(file: ModelFile): boolean;
  /** `suppliedCategories` resolves `categories`. A reader that has no use for them refuses them. */
  read(file: ModelFile, categories: CategoryNames | undefined): ForeignModel;
}
