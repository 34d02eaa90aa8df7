/** Takes `count` of the rows, giving each class its share; the largest remainders round up. The order stays. */
export function takeEvenly(
  rows: Int32Array,
  count: number,
  codes: Int32Array,
  classCount: number,
): [Int32Array, Int32Array] {
  const sizes = new Float64Array(classCount);
  const present: number[] = [];
  for (let i = 0; i < rows.length; i++) if (sizes[codes[rows[i]]]++ === 0) present.push(codes[rows[i]]);
  const quotas = sizes.map((size) => Math.floor((size * count) / rows.length));
  const remainder = (code: number): number => (sizes[code] * count) % rows.length;
  const short = count - quotas.reduce((sum, quota) => sum + quota);
  const neediest = present.sort((a, b) => remainder(b) - remainder(a));
  for (const code of neediest.slice(0, short)) quotas[code]++;
  const [taken, left] = [new Int32Array(rows.length), new Int32Array(rows.length)];
  let takenCount = 0;
  for (let i = 0; i < rows.length; i++) {
    if (quotas[codes[rows[i]]]-- > 0) taken[takenCount++] = rows[i];
    else left[i - takenCount] = rows[i];
  }
  return [taken.slice(0, takenCount), left.slice(0, rows.length - takenCount)];
}
