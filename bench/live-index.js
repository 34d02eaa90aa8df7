// The amortised cost of adding one row, searching and removing one, at each size of index.

import { NearestNeighbors } from '../dist/index.js';
import { loadDataset } from './datasets.js';
import { head, rowsOf } from './tables.js';
import { millisecondsOf } from './timing.js';

const { X } = loadDataset('gaussian-3');
const rows = rowsOf(X);

/** As many steps as the largest index has rows, so that every rebuild and compaction is counted. */
function microsecondsPerStep(size) {
  const index = new NearestNeighbors().fit(head(X, size));
  const total = millisecondsOf(() => {
    for (let step = 0; step < X.rows; step++) {
      const row = rows[(size + step) % X.rows];
      index.add([row]);
      index.search(row, 1);
      index.remove(step);
    }
  });
  return (1000 * total) / X.rows;
}

console.log(JSON.stringify({ small: microsecondsPerStep(5000), large: microsecondsPerStep(500_000) }));
