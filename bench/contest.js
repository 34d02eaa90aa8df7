// Lanewise against a row's native peers, wherever Lanewise runs.

import { startNative } from './native.js';
import { median } from './timing.js';

/** One line of a table. `ours` and `theirs` are `{ ms, answer }`, for `size` of the row's `whole` data. */
export function resultOf(row, whole, { peer, size = row.size, ours, theirs, must, compare = row.compare }) {
  const units = row.perCall ? size : 1;
  const label = size === row.size ? peer : `${peer}, ${size.toLocaleString('en-US')} ${row.unit}`;
  // A fit gives a function, so that judging the model is not timed.
  const [first, second] = [ours, theirs].map(({ answer }) => (typeof answer === 'function' ? answer() : answer));
  const answers = compare(first, second, row.shrink(whole, size));
  return { row: row.name, peer: label, ours: ours.ms / units, theirs: theirs.ms / units, must, answers };
}

/** The two sides take turns, so that a slow spell of the machine falls on both. `time` runs ours once. */
export async function againstNative(python, row, whole, answer, time) {
  const { peers, versions, ...natives } = await startNative(python, row);
  const ours = [];
  const theirs = peers.map(() => []);
  const start = performance.now();
  for (let turns = 0; turns < 3 || (turns < 15 && performance.now() - start < 30_000); turns++) {
    // A peer that takes seconds allows few turns, and one short run in each would be at the mercy of a slow moment.
    const until = performance.now() + Math.min(1000, (theirs[0].at(-1)?.ms ?? 0) / 5);
    do ours.push(await time());
    while (performance.now() < until);
    for (const [i, peer] of peers.entries()) theirs[i].push(await natives.run(peer));
  }
  natives.stop();
  const results = peers.map((peer, i) => {
    const native = { answer: theirs[i][0].answer, ms: median(theirs[i].map(({ ms }) => ms)) };
    return resultOf(row, whole, { peer, ours: { answer, ms: median(ours) }, theirs: native, must: row.musts[peer] });
  });
  return { results, versions };
}
