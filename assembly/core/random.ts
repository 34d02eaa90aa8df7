/** MurmurHash3's finaliser, as in src/core/random.ts. */
export function mix(word: u32): u32 {
  word = (word ^ (word >>> 16)) * 0x85ebca6b;
  word = (word ^ (word >>> 13)) * 0xc2b2ae35;
  return word ^ (word >>> 16);
}

/** Draw number `index` of the stream `key`: a whole number below `bound`. As `drawBelow` in src/core/random.ts. */
export function drawBelow(key: u32, index: i32, bound: i32): i32 {
  return <i32>((<u64>mix(key + <u32>index * 0x9e3779b9) * <u64>bound) >> 32);
}
