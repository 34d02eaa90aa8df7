const GOLDEN = 0x9e3779b9;

/** MurmurHash3's finaliser: a bijection on 32 bits in which each input bit moves half the output bits. */
export function mix(word: number): number {
  let x = Math.imul(word ^ (word >>> 16), 0x85ebca6b);
  x = Math.imul(x ^ (x >>> 13), 0xc2b2ae35);
  return x ^ (x >>> 16);
}

/** Draw number `index` of the stream `key`: a whole number below `bound`. Kernels make the same draws. */
export function drawBelow(key: number, index: number, bound: number): number {
  return Math.floor(((mix((key + Math.imul(index, GOLDEN)) | 0) >>> 0) * bound) / 2 ** 32);
}

/** Adds 1 to `counts` at each of the first `draws` draws of that stream, below `bound`. */
export function countDraws(counts: Float64Array, key: number, draws: number, bound: number): void {
  const step = GOLDEN | 0;
  const scale = bound / 2 ** 32;
  for (let i = 0, word = key | 0; i < draws; i++, word = (word + step) | 0) counts[((mix(word) >>> 0) * scale) | 0]++;
}

function rotate(word: number, bits: number): number {
  return (word << bits) | (word >>> (32 - bits));
}

/**
 * One stream of xoshiro128** (Blackman and Vigna). Each tree, fold or round takes the stream of its own index, so
 * that its draws do not depend on what ran before it, or where.
 */
export class Random {
  private readonly state = new Int32Array(4);

  constructor(seed: number, stream = 0) {
    const high = Math.floor(seed / 2 ** 32);
    for (let i = 0; i < 4; i++) {
      const salt = Math.imul(GOLDEN, i + 1);
      this.state[i] = mix(mix(mix((seed >>> 0) + salt) ^ high) + mix(stream ^ ~salt));
    }
  }

  uint32(): number {
    const state = this.state;
    const result = Math.imul(rotate(Math.imul(state[1], 5), 7), 9);
    const shifted = state[1] << 9;
    state[2] ^= state[0];
    state[3] ^= state[1];
    state[1] ^= state[2];
    state[0] ^= state[3];
    state[2] ^= shifted;
    state[3] = rotate(state[3], 11);
    return result >>> 0;
  }

  /** Uniform on [0, 1), with 53 random bits. */
  uniform(): number {
    return ((this.uint32() >>> 5) * 2 ** 26 + (this.uint32() >>> 6)) / 2 ** 53;
  }

  /** A whole number from 0 to `bound` − 1. */
  below(bound: number): number {
    return Math.floor(this.uniform() * bound);
  }

  /** A standard normal value, by the Box-Muller transform. */
  normal(): number {
    return Math.sqrt(-2 * Math.log(1 - this.uniform())) * Math.cos(2 * Math.PI * this.uniform());
  }

  /** The numbers 0 to `size` − 1 in random order. */
  permutation(size: number): Int32Array {
    const order = new Int32Array(size);
    for (let i = 0; i < size; i++) {
      const j = this.below(i + 1);
      order[i] = order[j];
      order[j] = i;
    }
    return order;
  }
}
