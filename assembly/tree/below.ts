// Orders a few i16 keys by comparing every two, which takes no branch that depends on them.

/**
 * Writes for each of `count` keys, as a u16, how many are less. That is the place of its first equal in their order.
 * It also zeroes a u16 of `ties` for each. All three arrays have room for `count` rounded up to a multiple of 16.
 */
export function countBelow(keys: usize, count: i32, below: usize, ties: usize): void {
  const bytes = (<usize>count) << 1;
  const end = keys + bytes;
  let at: usize = 0;
  do {
    const first = v128.load(keys + at);
    const second = v128.load(keys + at, 16);
    let belowFirst = i16x8.splat(0);
    let belowSecond = belowFirst;
    v128.store(ties + at, belowFirst);
    v128.store(ties + at, belowFirst, 16);
    let other = keys;
    do {
      const key = v128.load16_splat(other);
      belowFirst = i16x8.sub(belowFirst, i16x8.gt_s(first, key));
      belowSecond = i16x8.sub(belowSecond, i16x8.gt_s(second, key));
      other += 2;
    } while (other < end);
    v128.store(below + at, belowFirst);
    v128.store(below + at, belowSecond, 16);
    at += 32;
  } while (at < bytes);
}

/** The place of the next key that has `below` keys under it. Equal keys keep their order. */
export function takePlace(ties: usize, below: usize): usize {
  const earlier = <usize>load<u16>(ties + 2 * below);
  store<u16>(ties + 2 * below, earlier + 1);
  return below + earlier;
}
