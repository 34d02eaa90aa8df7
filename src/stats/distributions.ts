// Upper-tail probabilities, from the incomplete beta and gamma functions.

import betainc from '@stdlib/math-base-special-betainc';
import gammainc from '@stdlib/math-base-special-gammainc';

export function chiSquaredTail(statistic: number, df: number): number {
  return statistic === Number.POSITIVE_INFINITY ? 0 : gammainc(statistic / 2, df / 2, true, true);
}

export function fTail(statistic: number, dfModel: number, dfResidual: number): number {
  return betainc(dfResidual / (dfResidual + dfModel * statistic), dfResidual / 2, dfModel / 2);
}

/** P(|T| > |statistic|) for Student's t, or with infinite `df` for the normal distribution. */
export function twoSidedTail(statistic: number, df: number): number {
  return Number.isFinite(df) ? fTail(statistic ** 2, 1, df) : chiSquaredTail(statistic ** 2, 1);
}

/** The t with P(|T| ≤ t) = level, by bisection. */
export function criticalValue(level: number, df: number): number {
  let high = 2;
  while (twoSidedTail(high, df) > 1 - level) high *= 2;
  let low = 0;
  for (let i = 0; i < 60; i++) {
    const middle = (low + high) / 2;
    if (twoSidedTail(middle, df) > 1 - level) low = middle;
    else high = middle;
  }
  return high;
}
