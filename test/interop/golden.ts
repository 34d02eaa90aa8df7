// Holds an imported model to its own library's answers, on both backends and by each way through trees.

import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { expect } from 'vitest';
import { COST } from '../../src/backend/wasm/tree/costs.js';
import { engineFor } from '../../src/backend/wasm/tree/small-trees.js';
import { ImportedModel } from '../../src/imported/imported-model.js';
import { load } from '../../src/index.js';
import { buildState } from '../../src/interop/build.js';
import { importModel } from '../../src/interop/index.js';
import { openModelFile } from '../../src/interop/model-file.js';

/** A gzipped JSON file of test/interop/golden/. */
export function readGolden(name) {
  return JSON.parse(gunzipSync(readFileSync(new URL(`golden/${name}`, import.meta.url))).toString());
}

/** Records if there are names, and otherwise the rows themselves. */
export function rowsOf({ names, rows }) {
  return names ? rows.map((row) => Object.fromEntries(names.map((name, j) => [name, row[j]]))) : rows;
}

/** Has the sweep and the masks serve these trees, however cheap they are to walk. Tells whether they will. */
function leaveTheWalk({ forests, schema: { cols } }) {
  const { walk } = COST;
  COST.walk = 1e9;
  const [sweep, masks] = [5000, 1].map((rows) => {
    for (let asked = 0; asked < 5000; asked += rows) engineFor(forests, { rows, cols });
    return engineFor(forests, { rows, cols });
  });
  COST.walk = walk;
  const areSmall = forests.every(({ trees }) => trees.every(({ feature }) => feature.length < 512));
  const serves = areSmall && forests.length * forests[0].trees.length > 1;
  expect([sweep && 'stepCost' in sweep, masks && 'groupCount' in masks].map(Boolean)).toEqual([serves, serves]);
  return serves;
}

/** The raw scores by each way that can serve the model that `make` gives for a backend. */
export function scoresByEachWay(make, X, asInput = (rows) => rows) {
  const scores = (model, rows) => Array.from(model.decisionFunction(asInput(rows)).data);
  const model = make('wasm');
  const ways = { reference: scores(make('ts'), X), walk: scores(model, X) };
  const warm = make('wasm');
  if (!warm.state.ensemble || !leaveTheWalk(warm.state.ensemble)) return ways;
  const many = Array.from({ length: Math.max(X.length, 256) }, (_, row) => X[row % X.length]);
  return {
    ...ways,
    sweep: scores(warm, many).slice(0, ways.walk.length),
    masks: X.flatMap((row) => scores(warm, [row])),
  };
}

/** Relative to the expected value, where that is above 1. */
export function expectClose(actual, expected, tolerance, what) {
  expect(actual.length, what).toBe(expected.length);
  const wrong = expected.findIndex(
    (value, i) => !(Math.abs(actual[i] - value) <= tolerance * Math.max(1, Math.abs(value))),
  );
  expect(wrong < 0 ? 'close' : `${what}, value ${wrong}: ${actual[wrong]} for ${expected[wrong]}`).toBe('close');
}

/**
 * `raw` and `outputs` have a list for each row. Outputs are a regressor's values, or probabilities: for two classes,
 * the second's alone will do. `raw` and `labels` may be left out.
 */
export function checkOutputs({ contents, options, X, raw, outputs, labels, tolerance = 1e-12 }) {
  const make = (backend) => importModel(contents, { ...options, backend });
  const ways = scoresByEachWay(make, X);
  for (const [way, scores] of Object.entries(ways)) expect(scores, way).toEqual(ways.reference);
  if (raw) expectClose(ways.reference, raw.flat(), tolerance, 'raw scores');
  for (const model of [make('wasm'), load(make('ts').save()), load(JSON.stringify(make('ts')), { backend: 'ts' })]) {
    const { classes } = model;
    if (classes.length === 0) {
      expectClose(model.predict(X), outputs.flat(), tolerance, 'values');
      continue;
    }
    const expected = outputs.map((row) => (row.length < classes.length ? [1 - row[0], row[0]] : row));
    expectClose(model.predictProba(X).data, expected.flat(), tolerance, 'probabilities');
    expect(model.predict(X)).toEqual(labels ?? expected.map((row) => classes[row.indexOf(Math.max(...row))]));
  }
}

/**
 * `leaves[row][tree]` is the source's leaf, which `nodeOf` turns into a node of the reader's tree. Each leaf is given
 * its number as a digit of the score, so that the engines themselves tell where a row ended.
 */
export function checkLeaves({ reader, contents, options, X, leaves, nodeOf = (leaf, _tree) => leaf }) {
  const foreign = reader.read(openModelFile(contents), options?.categories);
  const { trees } = foreign.body;
  expect(leaves[0].length).toBe(trees.length);
  const radix = Math.max(2, ...trees.map(({ left }) => left.length));
  const digits = Math.floor(52 / Math.log2(radix));
  for (let first = 0; first < trees.length; first += digits) {
    const placeOf = (t) => (t >= first && t < first + digits ? radix ** (t - first) : 0);
    const numbered = trees.map((tree, t) => ({
      ...tree,
      output: 0,
      value: Array.from(tree.left, (_, node) => node * placeOf(t)),
    }));
    const body = { ...foreign.body, trees: numbered, isMean: false, holdsShares: false };
    const plain = { ...foreign, body, outputs: 1, link: 'identity', classes: undefined, baseline: undefined };
    const make = (backend) => Object.assign(new ImportedModel({ backend }), { state: buildState(plain) });
    const expected = leaves.map((row) => row.reduce((sum, leaf, t) => sum + nodeOf(leaf, trees[t]) * placeOf(t), 0));
    for (const [way, scores] of Object.entries(scoresByEachWay(make, X))) expect(scores, way).toEqual(expected);
  }
}
