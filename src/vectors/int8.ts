// A row of int8 storage is a step and a code for each value. A step has 16 significant bits, so step × code is a float32.

const LARGEST_CODE = 127;

let scratch: { float: Float32Array; bits: Int32Array } | undefined;

/** The largest step that is at most `value`, or else the smallest of all. */
function truncated(value: number): number {
  if (!scratch) {
    const float = new Float32Array(1);
    scratch = { float, bits: new Int32Array(float.buffer) };
  }
  const { float, bits } = scratch;
  float[0] = value;
  if (float[0] > value) bits[0]--;
  // A subnormal number has fewer bits to drop.
  const dropped = Math.max(0, Math.min(8, 16 - Math.clz32(bits[0])));
  bits[0] = (bits[0] >> dropped) << dropped || 1;
  return float[0];
}

/** Writes the row's codes at `at`, and gives its step. */
export function quantize(row: Float64Array, codes: Int8Array, at: number): number {
  let largest = 0;
  let areCodes = true;
  for (let j = 0; j < row.length; j++) {
    const value = Math.fround(row[j]);
    if (Math.abs(value) > largest) largest = Math.abs(value);
    areCodes &&= (value << 24) >> 24 === value;
  }
  const step = areCodes ? 1 : truncated(largest / LARGEST_CODE);
  const least = areCodes ? -128 : -LARGEST_CODE;
  for (let j = 0; j < row.length; j++) {
    const code = Math.floor(Math.fround(row[j]) / step + 0.5) | 0;
    codes[at + j] = Math.max(least, Math.min(LARGEST_CODE, code));
  }
  return step;
}

/** Whether each saved step's products with its row's codes are all float32 numbers. */
export function areValidSteps(steps: Float32Array, codes: Int8Array, cols: number): boolean {
  const fits = (value: number): boolean => Number.isFinite(Math.fround(value));
  return steps.every(
    (step, row) =>
      step > 0 &&
      truncated(step) === step &&
      (fits(128 * step) || (fits(LARGEST_CODE * step) && !codes.subarray(row * cols, (row + 1) * cols).includes(-128))),
  );
}
