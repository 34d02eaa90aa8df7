// From a sheet and the options to features and a target.

import { describe, invalidOption } from '../core/errors.js';
import { type ColumnRule, checkColumns, inKeyOrder, type PackedColumn } from './columns.js';
import type { SheetOptions } from './layout.js';
import { tidy } from './lines.js';
import { nameFinder } from './names.js';
import type { CsvDateOptions } from './options.js';
import { columnNamed, type Sheet } from './sheet.js';

interface Plan {
  /** The features, and then the target if there is one. */
  readonly wanted: number[];
  readonly ruleOf: (place: number) => ColumnRule;
}

export function sheetOptionsOf(options: CsvDateOptions): SheetOptions {
  const { target, drop = [], categorical = [], dates } = options;
  const isTarget = (name: string): boolean => target !== undefined && nameFinder([tidy(target)])(name) === 0;
  const dated = typeof dates === 'object' ? Object.keys(dates) : [];
  // The target is read even if it is also dropped.
  return { ...options, drop: drop.filter((name) => !isTarget(name)), knownNames: [...drop, ...categorical, ...dated] };
}

/** Throws for a name that the header lacks. */
export function planOf(sheet: Pick<Sheet, 'header' | 'hasHeader'>, options: CsvDateOptions): Plan {
  const { target, drop = [], categorical = [], dates } = options;
  const last = target === undefined ? [] : [columnNamed(sheet, 'target', target)];
  const skipped = new Set([...last, ...drop.map((name) => columnNamed(sheet, 'drop', name))]);
  const rules = new Map<number, ColumnRule>(
    categorical.map((name) => [columnNamed(sheet, 'categorical', name), { kind: 'verbatim' }]),
  );
  for (const [name, order] of Object.entries(typeof dates === 'object' ? dates : {})) {
    const place = columnNamed(sheet, 'A name in dates', name);
    const role = last.includes(place) ? 'the target' : rules.get(place)?.kind === 'verbatim' && 'categorical';
    if (role) throw invalidOption(`dates lists ${describe(name)}, which is ${role}.`);
    rules.set(place, { kind: 'date', dateOrder: order === true ? undefined : order });
  }
  return {
    wanted: [...Array.from(sheet.header.cells.keys()).filter((place) => !skipped.has(place)), ...last],
    ruleOf: (place) => rules.get(place) ?? { mayBeDates: dates === true && place !== last[0] },
  };
}

export function checkSheet(
  sheet: Sheet,
  options: CsvDateOptions,
): { features: PackedColumn[]; target: PackedColumn | undefined } {
  const columns = checkColumns(sheet, { ...options, ...planOf(sheet, options) });
  const target = options.target === undefined ? undefined : columns.pop();
  return { features: inKeyOrder(columns), target };
}
