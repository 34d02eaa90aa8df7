// The rows that make `predict` throw make a run fail, since a label has no NaN to warn by.

import type { RuledColumn } from '../../imported/column-rules.js';
import type { Cells } from './columns.js';
import type { Graph } from './graph.js';

export const MISSING_CELL = 'A cell is missing that this model needs';
const UNSEEN_CATEGORY = 'This model refuses a category that training did not see';

/** `scores`, unless a cell breaks an imported model's rules. */
export function withRefusals(
  graph: Graph,
  { unruled, places, codes }: Cells,
  rules: readonly RuledColumn[],
  scores: string,
): string {
  const [missing, unseen]: string[][] = [[], []];
  const needed: number[] = [];
  for (const { column, refusesMissing, refusesUnseen } of rules) {
    const own = codes.get(column);
    if (!own) {
      if (refusesMissing) needed.push(places.get(column) as number);
      continue;
    }
    const is = (code: number): string => graph.apply('Equal', [own.value, graph.constant('int64', [code])]);
    if (refusesMissing) missing.push(is(own.unseen + 1));
    if (refusesUnseen) unseen.push(is(own.unseen));
  }
  if (unruled && needed.length > 0) missing.push(graph.apply('IsNaN', [graph.pick(unruled, needed)]));
  const checked = missing.length > 0 ? graph.unless(graph.join(missing), MISSING_CELL, scores) : scores;
  return unseen.length > 0 ? graph.unless(graph.join(unseen), UNSEEN_CATEGORY, checked) : checked;
}
