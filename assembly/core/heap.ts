// A binary min-heap of 16-byte items: an f64 key, an i32 that breaks ties, and an i32 payload.

export const HEAP_ITEM_BYTES: usize = 16;

function precedes(a: v128, b: v128): bool {
  const first = f64x2.extract_lane(a, 0);
  const second = f64x2.extract_lane(b, 0);
  return first < second || (first === second && i32x4.extract_lane(a, 2) < i32x4.extract_lane(b, 2));
}

function itemAt(heap: usize, i: i32): v128 {
  return v128.load(heap + <usize>i * HEAP_ITEM_BYTES);
}

/** `size` is the size before the push. */
export function pushHeap(heap: usize, size: i32, key: f64, tie: i32, payload: i32): void {
  const item = i32x4.replace_lane(i32x4.replace_lane(f64x2.splat(key), 2, tie), 3, payload);
  let hole = size;
  for (; hole > 0 && precedes(item, itemAt(heap, (hole - 1) >> 1)); hole = (hole - 1) >> 1) {
    v128.store(heap + <usize>hole * HEAP_ITEM_BYTES, itemAt(heap, (hole - 1) >> 1));
  }
  v128.store(heap + <usize>hole * HEAP_ITEM_BYTES, item);
}

/** Removes the first item, and gives its payload. `size` is the size before the pop. */
export function popHeap(heap: usize, size: i32): i32 {
  const payload = load<i32>(heap, 12);
  const item = itemAt(heap, --size);
  let hole = 0;
  for (let child = 1; child < size; child = 2 * hole + 1) {
    if (child + 1 < size && precedes(itemAt(heap, child + 1), itemAt(heap, child))) child++;
    if (!precedes(itemAt(heap, child), item)) break;
    v128.store(heap + <usize>hole * HEAP_ITEM_BYTES, itemAt(heap, child));
    hole = child;
  }
  v128.store(heap + <usize>hole * HEAP_ITEM_BYTES, item);
  return payload;
}
