// Runs each category of a column through its steps.

import type { Label } from '../../core/types.js';
import type { Tally } from '../limits.js';
import type { ColumnPlan, FoldedColumn } from './column.js';
import { applyStep, asNumber, type Cell, keyOf, RAISES, type Step, UNKNOWN } from './steps.js';

/** A value, for each cell that the column can have. */
interface Outcomes {
  /** By category code. */
  readonly listed: ReadonlyMap<number, Cell>;
  readonly unlisted: Cell;
  readonly unseen: Cell;
  readonly missing: Cell;
  /** The inverse of `listed`. */
  codes?: Map<Cell, number[]>;
}

/** An imputer's marker is a category too. */
function categoriesOf({ rawSteps }: ColumnPlan): Label[] {
  const labels = rawSteps.flatMap((step) => (step.op === 'encode' ? step.labels : []));
  const markers = rawSteps.flatMap((step) => (step.op === 'replace' || step.op === 'equals' ? [step.value] : []));
  const byKey = new Map<Cell, Label>();
  for (const label of labels.concat(markers)) if (!byKey.has(keyOf(label))) byKey.set(keyOf(label), label);
  byKey.delete(Number.NaN);
  return Array.from(byKey.values());
}

function codesOf(source: Outcomes, value: Label): number[] {
  if (!source.codes) {
    source.codes = new Map();
    for (const [code, cell] of source.listed) {
      if (!source.codes.get(keyOf(cell))?.push(code)) source.codes.set(keyOf(cell), [code]);
    }
  }
  return source.codes.get(keyOf(value)) ?? [];
}

function fold(plan: ColumnPlan, categories: Label[], isFloat32: boolean, tally: Tally): FoldedColumn {
  const refused = new Set<number>();
  let [refusesMissing, refusesUnseen] = [false, false];

  function map(source: Outcomes, apply: (cell: Cell) => Cell, codes = Array.from(source.listed.keys())): Outcomes {
    tally('category entries', codes.length);
    const listed = new Map(codes.map((code) => [code, apply(source.listed.get(code) as Cell)]));
    const [unlisted, unseen, missing] = [source.unlisted, source.unseen, source.missing].map(apply);
    for (const [code, cell] of listed) if (cell === RAISES) refused.add(code);
    if (unlisted === RAISES && listed.size < categories.length) {
      tally('category tests', categories.length);
      for (const code of categories.keys()) if (!listed.has(code)) refused.add(code);
    }
    refusesUnseen ||= unseen === RAISES;
    refusesMissing ||= missing === RAISES;
    return { listed, unlisted, unseen, missing };
  }

  function follow(source: Outcomes, step: Step): Outcomes {
    // A one-hot feature lists only its own categories, or a column would cost the square of their number.
    const isOneHot = step.op === 'equals' && applyStep(step, source.unlisted) !== 1;
    const unlisted = isOneHot ? UNKNOWN : source.unlisted;
    const codes = isOneHot ? codesOf(source, step.value) : undefined;
    return map({ ...source, unlisted }, (cell) => applyStep(step, cell), codes);
  }

  const values: Outcomes[] = [
    { listed: new Map(categories.entries()), unlisted: UNKNOWN, unseen: UNKNOWN, missing: Number.NaN },
  ];
  for (const step of plan.steps) values.push(follow(values[step.of], step));
  const outputs = plan.outputs.map((output) => map(values[output], asNumber));
  if (refused.size > 0) {
    // Such a category is refused as an unseen one.
    const rest = categories.filter((_, code) => !refused.has(code));
    const { rule, features } = fold(plan, rest, isFloat32, tally);
    return { rule: { ...rule, refusesUnseen: true }, features };
  }
  const seen = (cell: Cell): number => (typeof cell !== 'number' ? Number.NaN : isFloat32 ? Math.fround(cell) : cell);
  const hasNoText = categories.length > 0 && categories.every((category) => typeof category !== 'string');
  return {
    rule: { categories, refusesMissing, refusesUnseen, rounding: hasNoText ? 'none' : undefined },
    features: outputs.map(({ listed, unlisted, unseen, missing }) => {
      // Where a value is never needed, it is the one that keeps the splits' lists short.
      const usual = listed.size < categories.length ? seen(unlisted) : 0;
      return {
        column: plan.column,
        listed: new Map(Array.from(listed, ([code, cell]) => [code, seen(cell)])),
        unlisted: usual,
        unseen: refusesUnseen ? usual : seen(unseen),
        missing: seen(missing),
      };
    }),
  };
}

export function foldCategories(plan: ColumnPlan, isFloat32: boolean, tally: Tally): FoldedColumn {
  return fold(plan, categoriesOf(plan), isFloat32, tally);
}
