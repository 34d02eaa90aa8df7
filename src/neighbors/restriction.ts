// Which rows a search may give: the options `among` and `filter`.

import { describe, invalidOption } from '../core/errors.js';
import { callback, idList, resolveOptions } from '../core/options.js';
import type { RowStore } from './row-store.js';
import type { SearchOptions } from './search.js';

/** Checked options of one search. */
export interface Restriction {
  readonly among: readonly number[] | undefined;
  readonly passes: ((id: number) => boolean) | undefined;
}

function readIds(owner: string, among: Iterable<number>): number[] {
  const ids = Array.from(among);
  const wrong = ids.findIndex((id) => !Number.isInteger(id));
  if (wrong >= 0) throw invalidOption(`${owner}: among has ${describe(ids[wrong])}, but an id is a whole number.`);
  return ids;
}

function guarded(owner: string, store: RowStore, filter: (id: number) => boolean): (id: number) => boolean {
  return (id) => {
    const { revision } = store;
    const verdict = filter(id);
    if (store.revision !== revision) throw invalidOption(`${owner}: filter must not change the index.`);
    if ((verdict as unknown) instanceof Promise) throw invalidOption(`${owner}: filter must not be async.`);
    return verdict;
  };
}

export function readRestriction(owner: string, store: RowStore, options: SearchOptions | undefined): Restriction {
  const { among, filter }: SearchOptions = resolveOptions<SearchOptions>(owner, options, {
    filter: [undefined, callback()],
    among: [undefined, idList()],
  });
  return { among: among && readIds(owner, among), passes: filter && guarded(owner, store, filter) };
}

/** The slots of the live rows that meet the restriction, each once. */
export function allowedSlots(store: RowStore, { among, passes }: Restriction): Int32Array {
  const listed = among && Array.from(new Set(among), (id) => store.findSlot(id));
  const allowed = new Int32Array(listed?.length ?? store.count);
  let count = 0;
  for (let i = 0; i < allowed.length; i++) {
    const slot = listed ? listed[i] : i;
    if (slot >= 0 && store.alive[slot] && (!passes || passes(store.ids[slot]))) allowed[count++] = slot;
  }
  return allowed.subarray(0, count);
}
