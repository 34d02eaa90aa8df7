// Composes the steps of a numeric column.

import { invalidModel } from '../../core/errors.js';
import type { NumberFeature } from '../foreign.js';
import type { ColumnPlan, FoldedColumn } from './column.js';
import { applyStep, asNumber, type Cell, keyOf, RAISES, type Step } from './steps.js';

type Range = readonly [least: number, most: number];

const EVERYTHING: Range = [-Number.MAX_VALUE, Number.MAX_VALUE];

/** A value, as a function of the cell. */
interface Curve {
  /** The arithmetic, just as scikit-learn rounds it. */
  readonly steps: readonly Step[];
  /** The same as a line, of the cell clamped to `range`. */
  readonly offset: number;
  readonly slope: number;
  readonly shift: number;
  readonly range: Range;
  /** It is `shift` for every number, as a missing indicator is. */
  readonly isConstant: boolean;
  readonly missing: Cell;
  /** For the number that an imputer takes for a missing cell. */
  readonly marked: Cell;
}

function bend(curve: Curve, step: Step): Partial<Curve> {
  const { offset, slope, shift, range } = curve;
  const shifted = { shift: applyStep(step, shift) as number };
  if (step.op === 'multiply' || step.op === 'divide') return { ...shifted, slope: applyStep(step, slope) as number };
  if (step.op === 'add') return slope === 1 && offset === 0 && shift === 0 ? { offset: -step.value } : shifted;
  if (step.op !== 'clip' || slope === 0) return shifted;
  const [least, most] = [step.min, step.max].map((end) => (end - shift) / slope + offset).sort((a, b) => a - b);
  const clamp = (cell: number): number => Math.min(Math.max(cell, least), most);
  return { range: [clamp(range[0]), clamp(range[1])] };
}

export function foldNumbers(plan: ColumnPlan, isFloat32: boolean, isLinear: boolean): FoldedColumn {
  const refusal = (what: string): Error => invalidModel(`${plan.label} ${what}, which is not supported.`);
  const isMarker = (value: Cell): boolean => Number.isFinite(keyOf(value));
  const markers = plan.rawSteps.flatMap((step) =>
    (step.op === 'replace' || step.op === 'equals') && isMarker(step.value) ? [Number(step.value)] : [],
  );
  const marker: number | undefined = markers[0];
  if (markers.some((other) => other !== marker)) throw refusal('has imputers with different missing_values');

  function follow(curve: Curve, step: Step): Curve {
    const next = { ...curve, missing: applyStep(step, curve.missing), marked: applyStep(step, curve.marked) };
    if (curve.isConstant) {
      const shift = asNumber(applyStep(step, curve.shift));
      if (shift === RAISES) throw refusal('has a step that refuses every number');
      return { ...next, shift };
    }
    if (step.op === 'require') return next;
    if (step.op === 'encode') throw refusal('is encoded as categories after it is scaled');
    if (step.op === 'replace' || step.op === 'equals') {
      if (isMarker(step.value) && curve.steps.length > 0)
        throw refusal('is scaled before its missing_values are found');
      return step.op === 'replace' ? next : { ...next, steps: [], slope: 0, shift: 0, isConstant: true };
    }
    // A scaler that saw only missing cells makes every cell missing.
    if (Number.isNaN(applyStep(step, 0))) return { ...next, slope: 0, shift: Number.NaN, isConstant: true };
    return { ...next, ...bend(curve, step), steps: [...curve.steps, step] };
  }

  const cell = { steps: [], offset: 0, slope: 1, shift: 0, range: EVERYTHING, isConstant: false };
  const curves: Curve[] = [{ ...cell, missing: Number.NaN, marked: marker ?? Number.NaN }];
  for (const step of plan.steps) curves.push(follow(curves[step.of], step));
  const outputs = plan.outputs.map((output) => curves[output]);
  const raisesOn = (name: 'missing' | 'marked'): boolean =>
    curves.some((curve) => curve[name] === RAISES) || outputs.some((curve) => asNumber(curve[name]) === RAISES);
  const refusesMissing = raisesOn('missing');
  if (marker !== undefined) {
    // The marker becomes the missing cell, so the two cannot have different answers.
    const differ = !refusesMissing && outputs.some(({ missing, marked }) => !Object.is(missing, marked));
    if (differ || raisesOn('marked')) throw refusal(`treats NaN and the missing_values ${marker} differently`);
  }
  const ranges = isLinear ? outputs.filter(({ slope }) => slope !== 0).map(({ range }) => range) : [];
  if (ranges.some(([least, most]) => least !== ranges[0][0] || most !== ranges[0][1])) {
    throw refusal('reaches a linear model clipped in more than one way');
  }

  const features = outputs.map(({ steps, offset, slope, shift, isConstant, marked }): NumberFeature => {
    const round = isFloat32 ? Math.fround : Number;
    const exact = (number: number): number => steps.reduce((value, step) => applyStep(step, value) as number, number);
    return {
      column: plan.column,
      ofNumber: isConstant ? () => round(shift) : (number) => round(exact(number)),
      line: { offset, slope, shift },
      missing: asNumber(marked) === RAISES ? Number.NaN : round(Number(marked)),
    };
  });
  return {
    rule: {
      refusesMissing,
      missingRange: marker === undefined ? undefined : [marker, marker],
      clamp: ranges[0] === EVERYTHING ? undefined : ranges[0],
    },
    features,
  };
}
