import type { Label } from 'lanewise';
import { type Csv, type CsvOptions, readCsv } from 'lanewise/csv';
import {
  type BlobsOptions,
  type ClassificationOptions,
  type Dataset,
  type DatasetOptions,
  makeBlobs,
  makeBox,
  makeClassification,
  makeEllipse,
  makeLemniscate,
  makeRegression,
  type RegressionOptions,
} from 'lanewise/datasets';
import { same, shape, vector } from './fixtures.js';

const plane: DatasetOptions = { nSamples: 20, noise: 0.1, randomState: 1 };
const blobs: BlobsOptions = { nSamples: 20, noise: 0.1, randomState: 1, nFeatures: 2, nClasses: 3 };
const classes: ClassificationOptions = {
  nSamples: 20,
  noise: 0.1,
  randomState: 1,
  nFeatures: 2,
  nInformative: 2,
  nClasses: 2,
};
const line: RegressionOptions = { nSamples: 20, noise: 0.1, randomState: 1, nFeatures: 3, nInformative: 2 };
const datasets: Dataset<number[]>[] = [
  makeBox(plane),
  makeEllipse(plane),
  makeLemniscate(plane),
  makeBlobs(blobs),
  makeClassification(classes),
];
for (const dataset of datasets) {
  shape(dataset.X, 20, 2);
  same(dataset.y.length, 20);
}
vector(makeRegression(line).y, 20);

const options: CsvOptions = { target: 'kind', drop: ['note'], categorical: ['zone'], delimiter: ';', decimal: ',' };
const text = 'mass;zone;note;kind\n1,5;7;old;cat\n;8;new;dog\n';
const csv: Csv<Label[] | undefined> = readCsv(text, options);
same<Record<string, Label | null>[]>(csv.X, [
  { mass: 1.5, zone: '7' },
  { mass: null, zone: '8' },
]);
same<string[]>(csv.columns, ['mass', 'zone']);
same(csv.y, ['cat', 'dog']);
same<string[]>(
  readCsv<string>(
    Uint8Array.from(text, (letter) => letter.charCodeAt(0)),
    { target: 'kind' },
  ).y,
  ['cat', 'dog'],
);
for (const delimiter of [',', '\t', '|'] as const) {
  same(readCsv(`a${delimiter}b\n1.5${delimiter}2\n`, { delimiter, decimal: '.' }).X, [{ a: 1.5, b: 2 }]);
}
