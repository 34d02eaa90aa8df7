import type { ForeignColumn, ForeignFeature } from '../foreign.js';
import type { Step } from './steps.js';

/** All that the file does with one of the user's columns. */
export interface ColumnPlan {
  /** Its place among the imported model's columns. */
  readonly column: number;
  /** For messages. */
  readonly label: string;
  /** Value 0 is the cell, and step i makes value i + 1. */
  readonly steps: Step[];
  /** The values that the model reads. */
  readonly outputs: number[];
  /** The steps that see the cell itself, unless it was imputed. */
  readonly rawSteps: Step[];
}

export interface FoldedColumn {
  readonly rule: ForeignColumn;
  /** One for each of the plan's outputs. */
  readonly features: ForeignFeature[];
}
