/**
 * Walker's alias method, which draws by weight in constant time. Each index owns an equal share of the chances. It
 * keeps a part of that share, and gives the rest to one heavier index.
 */
export class AliasTable {
  private readonly kept: Float64Array;
  private readonly alias: Int32Array;

  /** The weights are above 0. */
  constructor(weights: Float64Array) {
    const total = weights.reduce((sum, weight) => sum + weight, 0);
    const kept = weights.map((weight) => (weight / total) * weights.length);
    const alias = Int32Array.from(weights.keys());
    const light: number[] = [];
    const heavy: number[] = [];
    for (let i = 0; i < kept.length; i++) (kept[i] < 1 ? light : heavy).push(i);
    while (light.length > 0 && heavy.length > 0) {
      const giver = light.pop() as number;
      const taker = heavy.pop() as number;
      alias[giver] = taker;
      kept[taker] -= 1 - kept[giver];
      (kept[taker] < 1 ? light : heavy).push(taker);
    }
    this.kept = kept;
    this.alias = alias;
  }

  /** An index by weight, from an evenly drawn index and a number that is uniform on [0, 1). */
  pick(index: number, uniform: number): number {
    return uniform < this.kept[index] ? index : this.alias[index];
  }
}
