// WebAssembly has no prefetch, so kernels that wait on memory read one word of each cache line that they will soon want.

/** Eight pages of 4 KiB. A pass took a fifth less time with 8 than with 1, and was slower again with 16. */
export const TOUCHED_BYTES: usize = 32768;

const PAGE_BYTES: usize = 4096;

export class Ahead {
  /**
   * Reads one line of the aligned TOUCHED_BYTES around `at`, and all of them as `at` crosses it. The pages take turns,
   * since the processor fetches ahead within each. A kernel must return what it read, or the read is dropped.
   */
  @inline static touch(at: usize): i32 {
    const within = at & (TOUCHED_BYTES - 1);
    return load<i32>((at ^ within) | ((at & 0x1c0) << 6) | (within >> 3));
  }

  // The same in half the instructions, for a loop that covers one page's worth of `at`: it reads at
  // `block(at) + turn`, where `turn` goes from `firstTurn(at)` by `nextTurn`.

  @inline static block(at: usize): usize {
    return at & ~(TOUCHED_BYTES - 1);
  }

  @inline static firstTurn(at: usize): usize {
    return (at & (TOUCHED_BYTES - PAGE_BYTES)) >> 3;
  }

  @inline static nextTurn(turn: usize): usize {
    return (turn + PAGE_BYTES + 8) & (TOUCHED_BYTES - 1);
  }
}
