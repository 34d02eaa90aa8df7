// Gathers a linear model's weights on the source's features into terms of the user's columns.

import { invalidModel } from '../core/errors.js';
import { columnLabel, type Schema } from '../data/schema.js';
import { LARGEST_TARGET } from '../data/targets.js';
import {
  type Additive,
  FIRST_CODE_SLOT,
  MISSING_SLOT,
  slotStarts,
  UNSEEN_SLOT,
  WEIGHT_SLOT,
} from '../imported/additive.js';
import type { ForeignColumn, ForeignLinear, ForeignModel } from './foreign.js';
import type { Tally } from './limits.js';

/** A column in which some feature has no value for a missing cell, or for an unseen category, refuses those. */
export function withLinearRefusals({ columns, features }: ForeignModel): ForeignColumn[] {
  const strict = columns.map((column) => ({ ...column }));
  for (const feature of features) {
    if (Number.isNaN(feature.missing)) strict[feature.column].refusesMissing = true;
    if ('listed' in feature && Number.isNaN(feature.unseen)) strict[feature.column].refusesUnseen = true;
  }
  return strict;
}

export function buildLinear(
  { features, outputs }: ForeignModel,
  { weights }: ForeignLinear,
  schema: Schema,
  baseline: Float64Array,
  tally: Tally,
): Additive {
  if (weights.length !== outputs || weights.some(({ length }) => length !== features.length)) {
    throw invalidModel('it does not have a weight for each output and feature.');
  }
  const starts = slotStarts(schema);
  tally('category entries', starts[schema.cols] * outputs);
  const terms = new Float64Array(starts[schema.cols] * outputs);
  const offsets = new Float64Array(schema.cols);
  const intercepts = baseline.slice();
  const hasOffset = new Uint8Array(schema.cols);
  for (const [f, feature] of features.entries()) {
    const { column } = feature;
    if (weights.some((own) => typeof own[f] !== 'number')) throw invalidModel('a weight is not a number.');
    const add = (slot: number, value: number): void => {
      tally('category tests', outputs);
      for (let k = 0; k < outputs; k++) terms[(starts[column] + slot) * outputs + k] += weights[k][f] * value;
    };
    let constant = 0;
    if ('listed' in feature) {
      const { listed, unlisted, unseen } = feature;
      const codes = unlisted === 0 ? listed.keys() : (schema.categories.get(column)?.values.keys() ?? []);
      for (const code of codes) add(FIRST_CODE_SLOT + code, listed.get(code) ?? unlisted);
      if (!Number.isNaN(unseen)) add(UNSEEN_SLOT, unseen);
    } else {
      if (feature.ofNumber && !feature.line) {
        throw invalidModel(`a step before its linear model is not linear in ${columnLabel(schema.names, column)}.`);
      }
      const { offset, slope, shift } = feature.line ?? { offset: 0, slope: 1, shift: 0 };
      // Subtracting the source's own offset first keeps the digits that it keeps.
      if (slope !== 0 && !hasOffset[column]) [offsets[column], hasOffset[column]] = [offset, 1];
      constant = shift + (offsets[column] - offset) * slope;
      add(WEIGHT_SLOT, slope);
      for (let k = 0; k < outputs; k++) intercepts[k] += weights[k][f] * constant;
    }
    if (!Number.isNaN(feature.missing)) add(MISSING_SLOT, feature.missing - constant);
  }
  if (![terms, offsets, intercepts].every((list) => list.every((value) => Math.abs(value) <= LARGEST_TARGET))) {
    throw invalidModel(`a term of its linear model is not a number up to ${LARGEST_TARGET}.`);
  }
  return { starts, terms, offsets, intercepts };
}
