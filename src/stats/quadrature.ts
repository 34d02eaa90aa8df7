// Adaptive Clenshaw-Curtis quadrature. Its nodes include the ends of each panel, so a kink cannot hide beyond the last.

/** Several values at x, valid until the next call. The last is an error estimate that is carried along. */
export type Integrand = (x: number) => Float64Array;

export interface Effort {
  readonly firstPanels: number;
  readonly mostPanels: number;
  readonly tolerance: number;
}

interface Panel {
  readonly from: number;
  readonly to: number;
  readonly sums: Float64Array;
  readonly error: number;
}

const ORDER = 16;
/** A panel's error is taken to be the size of these Chebyshev coefficients. Fewer could vanish by chance at a kink. */
const TAIL_DEGREES = [13, 14, 15, 16];
/** The end nodes are moved in by this share of a panel, where a density may be infinite or x may be. */
const INSET = 1e-13;

/** The weight of node k of n + 1, on [0, 1]. */
function weightOf(k: number, n: number): number {
  let sum = 1;
  for (let j = 1; j <= n / 2; j++)
    sum -= ((2 * j === n ? 1 : 2) * Math.cos((2 * j * k * Math.PI) / n)) / (4 * j * j - 1);
  return (sum * (k % n === 0 ? 0.5 : 1)) / n;
}

/** x for t in (0, 1), and dx/dt. Infinite bounds are brought in by a change of variable. */
function stretch([low, high]: readonly [number, number], t: number): [x: number, slope: number] {
  if (Number.isFinite(low) && Number.isFinite(high)) return [low + t * (high - low), high - low];
  const [up, down] = [Number.isFinite(high) ? 0 : 1, Number.isFinite(low) ? 0 : 1];
  const origin = down ? (up ? 0 : high) : low;
  return [origin + (up * t) / (1 - t) - (down * (1 - t)) / t, up / (1 - t) ** 2 + down / t ** 2];
}

/** Makes a function that integrates each value over `bounds`, and adds its own error estimate to the last. */
export function integrator(bounds: readonly [number, number], effort: Effort): (integrand: Integrand) => Float64Array {
  const nodes = Array.from({ length: ORDER + 1 }, (_, k) => ({
    at: Math.min(Math.max((1 - Math.cos((k * Math.PI) / ORDER)) / 2, INSET), 1 - INSET),
    weight: weightOf(k, ORDER),
    tails: TAIL_DEGREES.map((degree) => ((k % ORDER === 0 ? 1 : 2) * Math.cos((degree * k * Math.PI) / ORDER)) / ORDER),
  }));

  const measure = (integrand: Integrand, from: number, to: number): Panel => {
    let sums: Float64Array | undefined;
    let coefficients: Float64Array | undefined;
    for (const { at, weight, tails } of nodes) {
      const [x, slope] = stretch(bounds, Math.min(from + at * (to - from), 1 - Number.EPSILON));
      const values = integrand(x);
      sums ??= new Float64Array(values.length);
      coefficients ??= new Float64Array((values.length - 1) * tails.length);
      const scale = slope * (to - from);
      for (let i = 0; i < sums.length; i++) sums[i] += scale * weight * values[i];
      for (let i = 0, place = 0; i < values.length - 1; i++) {
        for (let d = 0; d < tails.length; d++) coefficients[place++] += scale * tails[d] * values[i];
      }
    }
    const error = (coefficients as Float64Array).reduce((most, value) => Math.max(most, Math.abs(value)), 0);
    return { from, to, sums: sums as Float64Array, error };
  };

  return (integrand) => {
    const { firstPanels, mostPanels, tolerance } = effort;
    const panels = Array.from({ length: firstPanels }, (_, i) =>
      measure(integrand, i / firstPanels, (i + 1) / firstPanels),
    );
    const totalError = (): number => panels.reduce((sum, { error }) => sum + error, 0);
    while (panels.length < mostPanels && totalError() > tolerance) {
      const worst = panels.reduce((most, panel, i) => (panel.error > panels[most].error ? i : most), 0);
      const { from, to } = panels[worst];
      panels.splice(worst, 1, measure(integrand, from, (from + to) / 2), measure(integrand, (from + to) / 2, to));
    }
    const totals = panels[0].sums.map((_, i) => panels.reduce((sum, { sums }) => sum + sums[i], 0));
    totals[totals.length - 1] += totalError();
    return totals;
  };
}
