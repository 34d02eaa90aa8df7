// The smallest module that needs SIMD and a memory. If it starts, so will the families' modules.

export function probeLanes(at: usize): i32 {
  return i8x16.bitmask(v128.load(at));
}
