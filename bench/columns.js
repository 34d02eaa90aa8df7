// node bench/columns.js: a fit and prediction from Arrow tables, as a share of the time from the same records.

import * as flechette from '@uwdata/flechette';
import * as arrow from 'apache-arrow';
import { loadDataset } from './datasets.js';
import { importLanewise } from './library.js';
import { tableLine } from './report.js';
import { median, millisecondsOf } from './timing.js';

const { DecisionTreeRegressor } = await importLanewise();
const TURNS = 21;
const CHUNK_ROWS = 2000;

function formsOf(records) {
  const columns = Object.fromEntries(Object.keys(records[0]).map((name) => [name, records.map((row) => row[name])]));
  const texts = Object.keys(columns).filter((name) => columns[name].some((cell) => typeof cell === 'string'));
  const tableWith = (type) =>
    flechette.tableFromArrays(columns, {
      types: Object.fromEntries(texts.map((name) => [name, type()])),
      maxBatchRows: CHUNK_ROWS,
    });
  const coded = tableWith(() => flechette.dictionary(flechette.utf8()));
  return [records, arrow.tableFromIPC(flechette.tableToIPC(coded)), coded, tableWith(flechette.utf8)];
}

console.log(tableLine(['Table', 'Records', 'apache-arrow', 'flechette', 'flechette, plain strings']));
for (const table of ['adult', 'taxis', 'spam', 'flights']) {
  const { X, y } = loadDataset(`real-${table}`);
  const forms = formsOf(X);
  // A shallow tree leaves reading a large part of the time.
  const fit = (form) => new DecisionTreeRegressor({ maxDepth: 4 }).fit(form, y.data);
  const models = new Set(forms.map((form) => fit(form).save().join()));
  if (models.size > 1) throw new Error(`The forms of ${table} give different models.`);
  const times = forms.map(() => []);
  for (let turn = 0; turn < TURNS; turn++) {
    for (const [k, form] of forms.entries()) times[k].push(millisecondsOf(() => fit(form).predict(form)));
  }
  const [records, ...others] = times.map(median);
  console.log(tableLine([table, `${records.toFixed(1)} ms`, ...others.map((time) => (time / records).toFixed(2))]));
}
