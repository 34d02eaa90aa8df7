// Lanewise against a row's native peers, wherever Lanewise runs.

import { startOnnx } from './onnx.js';
import { median } from './timing.js';

/** One line of a table. `ours` and `theirs` are `{ ms, answer }`, for `size` of the row's `whole` data. */
export function resultOf(row, whole, { peer, size = row.size, ours, theirs, must, compare = row.compare }) {
  const units = row.perCall ? size : 1;
  const label = size === row.size ? peer : `${peer}, ${size.toLocaleString('en-US')} ${row.unit}`;
  // A fit gives a function, so that judging the model is not timed.
  const [first, second] = [ours, theirs].map(({ answer }) => (typeof answer === 'function' ? answer() : answer));
  const answers = compare(first, second, row.shrink(whole, size), peer);
  return { row: row.name, peer: label, ours: ours.ms / units, theirs: theirs.ms / units, must, answers };
}

/** The result against the fastest peer that gives the same answer. If none does, it is a miss. */
function againstFastest(results, must) {
  const bySpeed = results.toSorted((a, b) => a.theirs - b.theirs);
  const same = bySpeed.find(({ answers }) => answers.ok && !answers.isPeerOff);
  const result = same ?? { ...bySpeed[0], answers: { ok: false, text: 'no peer gives the same answer' } };
  return { ...result, peer: `fastest: ${result.peer}`, must };
}

/** The two sides take turns, so that a slow spell of the machine falls on both. `time` runs ours once. */
export async function againstNative({ peers, versions, ...natives }, row, whole, answer, time, seconds = 30) {
  const rivals = peers.map((peer) => ({ peer, run: () => natives.run(peer), runs: [] }));
  if (row.onnxInNode) rivals.push({ peer: 'onnxruntime-node', run: await startOnnx(row), runs: [] });
  const ours = [];
  const start = performance.now();
  for (let turns = 0; turns < 3 || (turns < 15 && performance.now() - start < 1000 * seconds); turns++) {
    // A peer that takes seconds allows few turns, and one short run in each would be at the mercy of a slow moment.
    const until = performance.now() + Math.min(1000, (rivals[0].runs.at(-1)?.ms ?? 0) / 5);
    do ours.push(await time());
    while (performance.now() < until);
    for (const { run, runs } of rivals) runs.push(await run());
  }
  natives.stop();
  const results = rivals.map(({ peer, runs }) => {
    const theirs = { answer: runs[0].answer, ms: median(runs.map(({ ms }) => ms)) };
    return resultOf(row, whole, { peer, ours: { answer, ms: median(ours) }, theirs, must: row.musts[peer] });
  });
  const hasFastest = results.length > 1 || row.musts.fastest;
  return { results: hasFastest ? [...results, againstFastest(results, row.musts.fastest)] : results, versions };
}
