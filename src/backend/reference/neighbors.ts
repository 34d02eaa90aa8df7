// Nearest neighbours by the definition: compute every distance, and sort.

import type { FloatArray, Table } from '../../data/table.js';
import type { Metric, Reach, RowSet, SlotList } from '../neighbors.js';

function term(metric: Metric, a: number, b: number): number {
  if (metric === 'hamming') return a === b ? 0 : 1;
  return metric === 'manhattan' ? Math.abs(a - b) : (a - b) * (a - b);
}

/** Compares `scale` × the row at `at` with `point`. Column j goes to partial sum j mod 4: the stated order. */
function sumOfTerms(metric: Metric, data: FloatArray, at: number, scale: number, point: Float64Array): number {
  const cols = point.length;
  let s0 = 0;
  let s1 = 0;
  let s2 = 0;
  let s3 = 0;
  for (let j = 0; j < cols; j += 4) {
    s0 += term(metric, data[at + j] * scale, point[j]);
    if (j + 1 < cols) s1 += term(metric, data[at + j + 1] * scale, point[j + 1]);
    if (j + 2 < cols) s2 += term(metric, data[at + j + 2] * scale, point[j + 2]);
    if (j + 3 < cols) s3 += term(metric, data[at + j + 3] * scale, point[j + 3]);
  }
  return s0 + s2 + (s1 + s3);
}

const TINY_SUM = 1e-270;
const LIFT = 1e180;

/** 1 / the row's length, or 0 for a zero vector. A row whose squares would underflow is measured at a larger scale. */
function unitScale(data: FloatArray, at: number, origin: Float64Array): number {
  const lift = sumOfTerms('euclidean', data, at, 1, origin) < TINY_SUM ? LIFT : 1;
  const scale = lift / Math.sqrt(sumOfTerms('euclidean', data, at, lift, origin));
  return Number.isFinite(scale) ? scale : 0;
}

type DistanceTo = (slot: number) => number;

/** Gives, for a query, the function from a slot to its distance. */
function measurer({ metric, data, cols, count }: RowSet): (query: FloatArray) => DistanceTo {
  if (metric !== 'cosine') {
    return (query) => {
      const point = Float64Array.from(query);
      return (slot) => {
        const sum = sumOfTerms(metric, data, slot * cols, 1, point);
        return metric === 'euclidean' ? Math.sqrt(sum) : metric === 'hamming' ? sum / cols : sum;
      };
    };
  }
  const origin = new Float64Array(cols);
  const scales = new Float64Array(count).map((_, slot) => unitScale(data, slot * cols, origin));
  return (query) => {
    const queryScale = unitScale(query, 0, origin);
    const unit = Float64Array.from(query).map((value) => value * queryScale);
    return (slot) => {
      if (queryScale === 0 || scales[slot] === 0) return 1;
      // Rounding can leave a unit vector a little longer than 1.
      return Math.min(0.5 * sumOfTerms(metric, data, slot * cols, scales[slot], unit), 2);
    };
  };
}

interface Candidate {
  slot: number;
  distance: number;
}

function keepBest(candidates: Candidate[], k: number): void {
  candidates.sort((a, b) => a.distance - b.distance || a.slot - b.slot);
  candidates.splice(k);
}

function search(set: RowSet, distanceTo: DistanceTo, { k, radius, allowed = set.alive }: Reach): Candidate[] {
  const candidates: Candidate[] = [];
  let cutoff = radius;
  for (let slot = 0; slot < set.count; slot++) {
    if (!allowed[slot]) continue;
    const distance = distanceTo(slot);
    if (distance <= cutoff && candidates.push({ slot, distance }) > 2 * k + 16) {
      keepBest(candidates, k);
      cutoff = candidates[k - 1].distance;
    }
  }
  keepBest(candidates, k);
  return candidates;
}

export function nearest(set: RowSet, queries: Table, k: number): SlotList {
  const measure = measurer(set);
  const slots = new Int32Array(queries.rows * k);
  const distances = new Float64Array(queries.rows * k);
  for (let i = 0; i < queries.rows; i++) {
    const query = queries.data.subarray(i * set.cols, (i + 1) * set.cols);
    search(set, measure(query), { k, radius: Number.POSITIVE_INFINITY }).forEach(({ slot, distance }, rank) => {
      slots[i * k + rank] = slot;
      distances[i * k + rank] = distance;
    });
  }
  return { slots, distances };
}

export function nearestWithin(set: RowSet, query: Table, reach: Reach): SlotList {
  const found = search(set, measurer(set)(query.data), reach);
  return {
    slots: Int32Array.from(found, ({ slot }) => slot),
    distances: Float64Array.from(found, ({ distance }) => distance),
  };
}
