// Times one row against its peers, and prints the results as JSON: node bench/compare.js ROW [PYTHON]

import benny from 'benny';
import * as lanewise from '../dist/index.js';
import { loadDataset } from './datasets.js';
import { startNative } from './native.js';
import { findRow } from './rows/index.js';
import { median, millisecondsOf } from './timing.js';

const JAVASCRIPT_MUST = 3;

const [name, python] = process.argv.slice(2);
const row = findRow(name);
const whole = loadDataset(row.dataset);

function result(peer, size, ours, theirs, must, compare = row.compare) {
  const units = row.perCall ? size : 1;
  const label = size === row.size ? peer : `${peer}, ${size.toLocaleString('en-US')} ${row.unit}`;
  // A fit gives a function, so that judging the model is not timed.
  const [first, second] = [ours, theirs].map(({ answer }) => (typeof answer === 'function' ? answer() : answer));
  const answers = compare(first, second, row.shrink(whole, size));
  return { row: name, peer: label, ours: ours.ms / units, theirs: theirs.ms / units, must, answers };
}

/** A benny suite of Lanewise on WebAssembly and one JavaScript contender, at the contender's size. */
async function againstJavaScript({ name: peer, size = row.size, prepare, options, compare }, must) {
  const data = row.shrink(whole, size);
  const contenders = [row.lanewise(lanewise, data, 'wasm', options), await prepare(data)].map((run) => ({ run }));
  const cases = contenders.map((contender, i) => {
    const measured = () => {
      contender.answer = contender.run();
    };
    return benny.add(i === 0 ? 'Lanewise' : peer, measured, { minSamples: 3, maxTime: 2 });
  });
  const { results } = await benny.suite(name, ...cases);
  const [ours, theirs] = contenders.map(({ answer }, i) => ({ answer, ms: 1000 * results[i].details.median }));
  return result(peer, size, ours, theirs, must, compare);
}

/** The two processes take turns, so that a slow spell of the machine falls on both. */
async function againstNative() {
  const { peers, versions, ...natives } = await startNative(python, row);

  const run = row.lanewise(lanewise, row.shrink(whole, row.size), 'wasm');
  const answer = run();
  const ours = [];
  const theirs = peers.map(() => []);
  for (
    let turns = 0, start = performance.now();
    turns < 3 || (turns < 15 && performance.now() - start < 30_000);
    turns++
  ) {
    // A peer that takes seconds allows few turns, and one short run in each would be at the mercy of a slow moment.
    const until = performance.now() + Math.min(1000, (theirs[0].at(-1)?.ms ?? 0) / 5);
    do ours.push(millisecondsOf(run));
    while (performance.now() < until);
    for (const [i, peer] of peers.entries()) theirs[i].push(await natives.run(peer));
  }
  natives.stop();
  const results = peers.map((peer, i) => {
    const native = { answer: theirs[i][0].answer, ms: median(theirs[i].map(({ ms }) => ms)) };
    return result(peer, row.size, { answer, ms: median(ours) }, native, row.musts[peer]);
  });
  return { results, versions };
}

const { results, versions } = python ? await againstNative() : { results: [] };
for (const rival of row.rivals) results.push(await againstJavaScript(rival, rival.must ?? JAVASCRIPT_MUST));
const prepare = (data) => row.lanewise(lanewise, data, 'ts');
results.push(await againstJavaScript({ name: 'our TypeScript', size: row.referenceSize, prepare }));
console.log(`\n${JSON.stringify({ results, versions })}`);
