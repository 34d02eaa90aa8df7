// Nearest neighbours by the definition: compute every distance, and sort. It is exact whatever recall is asked for.

import type { Queries, Reach, RowSet, SlotList } from '../neighbors.js';
import { type DistanceTo, distancesFrom } from './distances.js';

interface Candidate {
  slot: number;
  distance: number;
}

function keepBest(candidates: Candidate[], k: number): void {
  candidates.sort((a, b) => a.distance - b.distance || a.slot - b.slot);
  candidates.splice(k);
}

function search({ count, alive }: RowSet, distanceTo: DistanceTo, { k, radius, among }: Reach): Candidate[] {
  const candidates: Candidate[] = [];
  let cutoff = radius ?? Number.POSITIVE_INFINITY;
  for (let i = 0, end = among?.length ?? count; i < end; i++) {
    const slot = among ? among[i] : i;
    if (!alive[slot]) continue;
    const distance = distanceTo(slot);
    if (distance <= cutoff && candidates.push({ slot, distance }) > 2 * k + 16) {
      keepBest(candidates, k);
      cutoff = candidates[k - 1].distance;
    }
  }
  keepBest(candidates, k);
  return candidates;
}

export function nearest(set: RowSet, { data, rows, cols }: Queries, reach: Reach): SlotList {
  const slots = new Int32Array(rows * reach.k);
  const distances = new Float64Array(slots.length);
  let total = 0;
  for (let i = 0; i < rows; i++) {
    const query = new Float64Array(data.subarray(i * cols, (i + 1) * cols));
    for (const { slot, distance } of search(set, distancesFrom(set, query), reach)) {
      slots[total] = slot;
      distances[total++] = distance;
    }
  }
  return { slots: slots.subarray(0, total), distances: distances.subarray(0, total) };
}
