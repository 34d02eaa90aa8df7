// Turns a test of a function of a cell into a threshold on the cell itself.

const double = /* @__PURE__ */ new DataView(/* @__PURE__ */ new ArrayBuffer(8));

function fromWords(high: number, low: number): number {
  double.setUint32(0, high);
  double.setUint32(4, low);
  return double.getFloat64(0);
}

/** The last whole number below `end` that holds. 0 must. */
function lastWhere(end: number, holds: (word: number) => boolean): number {
  let last = 0;
  for (let step = 2 ** 31; step >= 1; step /= 2) if (last + step < end && holds(last + step)) last += step;
  return last;
}

/** The largest magnitude that holds, and the one after it. Magnitudes have the order of their bits. */
function edgeOf(holds: (magnitude: number) => boolean): [last: number, next: number] {
  const high = lastWhere(0x7ff00000, (word) => holds(fromWords(word, 0)));
  const low = lastWhere(2 ** 32, (word) => holds(fromWords(high, word)));
  return [fromWords(high, low), low === 2 ** 32 - 1 ? fromWords(high + 1, 0) : fromWords(high, low + 1)];
}

/** The largest finite cell that goes the same way as the lowest. `goesLeft` may change its answer only once. */
export function foldThreshold(goesLeft: (cell: number) => boolean, guess: number): number {
  const lowest = goesLeft(-Number.MAX_VALUE);
  if (goesLeft(Number.MAX_VALUE) === lowest) return Number.MAX_VALUE;
  if (guess !== 0 && Number.isFinite(guess) && goesLeft(guess) === lowest) {
    double.setFloat64(0, guess);
    double.setBigUint64(0, double.getBigUint64(0) + (guess > 0 ? 1n : -1n));
    if (goesLeft(double.getFloat64(0)) !== lowest) return guess;
  }
  if (goesLeft(0) === lowest) return edgeOf((size) => goesLeft(size) === lowest)[0];
  return -edgeOf((size) => goesLeft(-size) !== lowest)[1];
}
