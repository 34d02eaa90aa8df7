// Held-out error on real tables, against the peers':
// node bench/quality.js [--python PATH] [--filter PATTERN] [--dist FOLDER] [--refresh]

import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { CACHE, ensureDataset, loadDataset } from './datasets.js';
import { importLanewise } from './library.js';
import { startNative } from './native.js';
import { tableLine } from './report.js';
import { REAL_TABLES, SPLITS } from './rows/real.js';

const { values } = parseArgs({
  options: {
    python: { type: 'string', default: process.env.LANEWISE_PYTHON ?? '' },
    filter: { type: 'string', default: '' },
    dist: { type: 'string' },
    refresh: { type: 'boolean', default: false },
  },
});
const lanewise = await importLanewise('.', values.dist);

const MODELS = {
  boosting: { kind: 'HistGradientBoosting', optionsFor: (maxIter) => ({ maxIter, earlyStopping: false }), most: 0.03 },
  forest: { kind: 'RandomForest', optionsFor: (nEstimators) => ({ nEstimators }), most: 0.05 },
};

const mean = (list) => list.reduce((sum, value) => sum + value) / list.length;
const kilobytes = (bytes) => (bytes ? `${Math.round(bytes / 1000).toLocaleString('en-US')} KB` : '');

/** Each peer's mean error, and its saved size if it has one. They do not depend on our code, so they are cached. */
async function peerResults(model, table, trees) {
  const path = `${CACHE}/quality-${model}-${table}-${trees}.json`;
  if (values.refresh || !existsSync(path)) {
    if (!values.python) throw new Error(`The peers' errors for ${model}-${table} are not cached: pass --python.`);
    const natives = await startNative(values.python, {
      name: `quality-${model}`,
      dataset: `real-${table}`,
      size: trees,
    });
    const results = [];
    for (const peer of natives.peers) {
      const [error, bytes] = (await natives.run(peer)).answer;
      results.push({ peer, error, bytes });
    }
    natives.stop();
    writeFileSync(path, JSON.stringify(results));
  }
  return JSON.parse(readFileSync(path, 'utf8'));
}

function ourResult({ kind, optionsFor }, table, trees) {
  const classifies = Boolean(REAL_TABLES[table].isPositive);
  const splits = Array.from({ length: SPLITS }, (_, split) => {
    const { X, y, Q, truth } = loadDataset(`real-${table}`, split);
    const fitted = new lanewise[kind + (classifies ? 'Classifier' : 'Regressor')](optionsFor(trees)).fit(X, y.data);
    // Of labels 0 and 1, the mean squared error is the error rate.
    const squares = mean(Array.from(fitted.predict(Q), (value, i) => (value - truth.data[i]) ** 2));
    return { error: classifies ? squares : Math.sqrt(squares), bytes: fitted.save().length };
  });
  return { error: mean(splits.map(({ error }) => error)), bytes: mean(splits.map(({ bytes }) => bytes)) };
}

const chosen = Object.keys(MODELS)
  .flatMap((model) => Object.keys(REAL_TABLES).map((table) => [model, table]))
  .filter((pair) => new RegExp(values.filter).test(pair.join('-')));
if (chosen.length === 0) throw new Error(`No row matches "${values.filter}". A row is named as in "forest-taxis".`);

console.log('| Row | Error | Lanewise | Best peer | Its error | Excess | Target | Saved | LightGBM saved |');
console.log('| --- | --- | ---: | --- | ---: | ---: | ---: | ---: | ---: |');
for (const [model, table] of chosen) {
  ensureDataset(`real-${table}`);
  // A hundred full trees on 150,000 rows would take most of the run.
  const trees = model === 'forest' && table === 'flights' ? 20 : 100;
  const peers = await peerResults(model, table, trees);
  const [best] = peers.toSorted((a, b) => a.error - b.error);
  const ours = ourResult(MODELS[model], table, trees);
  const excess = ours.error / best.error - 1;
  const holds = excess <= MODELS[model].most;
  if (!holds) process.exitCode = 1;
  console.log(
    tableLine([
      `${model}-${table}`,
      REAL_TABLES[table].isPositive ? 'error rate' : 'RMSE',
      ours.error.toPrecision(4),
      best.peer,
      best.error.toPrecision(4),
      `**${(100 * excess).toFixed(1)}%**`,
      `${100 * MODELS[model].most}%${holds ? '' : ' (missed)'}`,
      kilobytes(ours.bytes),
      kilobytes(peers.find(({ peer }) => peer === 'LightGBM')?.bytes),
    ]),
  );
}
