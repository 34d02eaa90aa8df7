interface Keyed {
  readonly key: number;
  readonly item: number;
}

function precedes(a: Keyed, b: Keyed): boolean {
  return a.key < b.key || (a.key === b.key && a.item < b.item);
}

/** A binary heap of numbers, by lowest key and then by lowest number. */
export class MinHeap {
  private readonly entries: Keyed[] = [];

  push(key: number, item: number): void {
    const { entries } = this;
    const entry = { key, item };
    let hole = entries.length;
    for (; hole > 0 && precedes(entry, entries[(hole - 1) >> 1]); hole = (hole - 1) >> 1) {
      entries[hole] = entries[(hole - 1) >> 1];
    }
    entries[hole] = entry;
  }

  pop(): Keyed | undefined {
    const { entries } = this;
    const first = entries[0];
    const last = entries.pop();
    if (!last || entries.length === 0) return last;
    let hole = 0;
    for (let child = 1; child < entries.length; child = 2 * hole + 1) {
      if (child + 1 < entries.length && precedes(entries[child + 1], entries[child])) child++;
      if (!precedes(entries[child], last)) break;
      entries[hole] = entries[child];
      hole = child;
    }
    entries[hole] = last;
    return first;
  }
}
