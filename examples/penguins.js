// Writes build/penguins.csv: the Palmer penguins (Gorman, Williams and Fraser), from the npm package `vega-datasets`.

import { readFileSync, writeFileSync } from 'node:fs';
import Papa from 'papaparse';

const penguins = JSON.parse(
  readFileSync(new URL('../node_modules/vega-datasets/data/penguins.json', import.meta.url), 'utf8'),
);
writeFileSync(new URL('../build/penguins.csv', import.meta.url), Papa.unparse(penguins));
console.log('\nComparing models on build/penguins.csv\n');
