/** A seeded stream of numbers from 0 up to 1. */
export function randomStream(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  return () => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 16), 0x21f0aaad);
    mixed = Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97);
    return ((mixed ^ (mixed >>> 15)) >>> 0) / 2 ** 32;
  };
}

/** Rows in 50 clusters, one after another. A row depends only on its number, so a test can make it again. */
export function embeddings(from, rows, cols) {
  const data = new Float32Array(rows * cols);
  for (let row = 0; row < rows; row++) {
    const [centre, noise] = [randomStream(-2 - ((from + row) % 50)), randomStream(from + row)];
    for (let j = 0; j < cols; j++) data[row * cols + j] = 2 * centre() + noise() - 1.5;
  }
  return data;
}
