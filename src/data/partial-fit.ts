// The classes of a model that learns in pieces, which its first piece fixes.

import { describe, invalidData, invalidOption } from '../core/errors.js';
import { fitRules, isList, resolveOptions } from '../core/options.js';
import type { FitOptions, Label, Targets } from '../core/types.js';
import { isLabel, type Levels } from './levels.js';
import { checkLabels, learnLabels } from './targets.js';

/** Options of a classifier's `partialFit`. */
export interface PartialFitOptions<L extends Label = Label> extends FitOptions {
  /** Every label that will ever come. Needed on the first call, unless its `y` has them all. */
  classes?: readonly L[];
}

function isLabelList(value: unknown): boolean {
  return (
    isList(value) &&
    value.length > 1 &&
    Array.from(value).every((label) => isLabel(label) && typeof label === typeof value[0])
  );
}

/** `known` are the classes of the present model, if there is one. */
export function resolvePartialFit(
  kind: string,
  options: PartialFitOptions | undefined,
  known: Levels | undefined,
): { fitOptions: FitOptions; classes: Levels | undefined } {
  const { classes, ...fitOptions } = resolveOptions<PartialFitOptions>(`${kind}.partialFit`, options, {
    ...fitRules(),
    classes: [undefined, { expected: 'an array of two or more labels of one type', accepts: isLabelList }],
  });
  const listed = classes && learnLabels(classes, classes.length).classes;
  if (listed && known && (listed.size !== known.size || listed.values.some((label) => known.codeOf(label) < 0))) {
    throw invalidOption(`${kind}.partialFit: classes differs from those that the model has.`);
  }
  return { fitOptions, classes: known ?? listed };
}

/** As `learnLabels`, but among `classes` if they are given. */
export function readLabels(
  y: Targets,
  rows: number,
  classes: Levels | undefined,
): { classes: Levels; codes: Int32Array } {
  if (!classes) return learnLabels(y, rows);
  const codes = Int32Array.from(checkLabels(y, rows, classes.values[0]), (label, row) => {
    if (classes.codeOf(label) >= 0) return classes.codeOf(label);
    throw invalidData(
      `y is ${describe(label)} in row ${row}, which is not among the classes of the first partialFit. ` +
        "List every label in that call's option classes.",
    );
  });
  return { classes, codes };
}
