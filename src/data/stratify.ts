/** Takes `count` of the rows, giving each class its share; the largest remainders round up. The order stays. */
export function takeEvenly(
  rows: Int32Array,
  count: number,
  codes: Int32Array,
  classCount: number,
): [Int32Array, Int32Array] {
  const sizes = new Float64Array(classCount);
  for (const row of rows) sizes[codes[row]]++;
  const quotas = sizes.map((size) => Math.floor((size * count) / rows.length));
  const remainder = (code: number): number => (sizes[code] * count) % rows.length;
  const short = count - quotas.reduce((sum, quota) => sum + quota);
  const neediest = Array.from(new Set(rows.map((row) => codes[row]))).sort((a, b) => remainder(b) - remainder(a));
  for (const code of neediest.slice(0, short)) quotas[code]++;
  const isTaken = Uint8Array.from(rows, (row) => Number(quotas[codes[row]]-- > 0));
  return [rows.filter((_, i) => isTaken[i]), rows.filter((_, i) => !isTaken[i])];
}
