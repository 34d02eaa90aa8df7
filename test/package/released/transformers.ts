import {
  type Cell,
  CountVectorizer,
  type CountVectorizerOptions,
  type Label,
  Matrix,
  MinMaxScaler,
  type MinMaxScalerOptions,
  SimpleImputer,
  type SimpleImputerOptions,
  type SparseMatrix,
  StandardScaler,
  type StandardScalerOptions,
  TfidfVectorizer,
  type TfidfVectorizerOptions,
} from 'lanewise';
import { near, records, same, shape, vary, vector, X } from './fixtures.js';

const standardOptions: StandardScalerOptions = { categoricalFeatures: [], withMean: true, withStd: true };
const minMaxOptions: MinMaxScalerOptions = { categoricalFeatures: [], featureRange: [-1, 1], clip: true };
const imputerOptions: SimpleImputerOptions = { categoricalFeatures: [], strategy: 'constant', fillValue: 7 };
export const standard = new StandardScaler(standardOptions).fit(X);
export const minMax = new MinMaxScaler(minMaxOptions).fit(X);
export const imputer = new SimpleImputer(imputerOptions).fit(X);
vary(new SimpleImputer({ fillValue: null }), { strategy: ['mean', 'median', 'most_frequent'] });

for (const model of [standard, minMax, imputer]) {
  shape(model.fitTransform(X), 60, 2);
  shape(model.transform(Matrix.from(X)), 60, 2);
  const rows: Record<string, Cell>[] = model.clone().fitTransform(records);
  same(Object.keys(rows[0]), ['width', 'height']);
}
for (const scaler of [standard, minMax]) near(scaler.inverseTransform(scaler.transform(X)).get(1, 0), 11);
for (const values of [standard.mean, standard.var, standard.scale, minMax.dataMin, minMax.dataMax]) vector(values, 2);
same<Label[]>(imputer.statistics, [7, 7]);
same(imputer.transform([[null, 1]]).toArray(), [[7, 1]]);
same<Matrix | Cell[][]>(
  new SimpleImputer({ strategy: 'constant', fillValue: 'none' }).fitTransform([['red'], [null]]),
  [['red'], ['none']],
);

export const documents = ['The café opens', 'the shop opens'];
const countOptions: CountVectorizerOptions = {
  lowercase: true,
  stripAccents: 'unicode',
  stopWords: ['the'],
  ngramRange: [1, 1],
  minDf: 1,
  maxDf: 'all',
  maxFeatures: 10,
  vocabulary: null,
  binary: false,
};
const tfidfOptions: TfidfVectorizerOptions = {
  lowercase: true,
  stripAccents: 'unicode',
  stopWords: ['the'],
  ngramRange: [1, 1],
  minDf: 1,
  maxDf: 'all',
  maxFeatures: 10,
  vocabulary: null,
  binary: false,
  norm: 'l2',
  useIdf: true,
  smoothIdf: true,
  sublinearTf: false,
};
export const counter = new CountVectorizer(countOptions).fit(documents);
export const tfidf = new TfidfVectorizer(tfidfOptions).fit(documents);
for (const model of [counter, tfidf]) {
  const terms: SparseMatrix = model.fitTransform(documents);
  same(model.transform(documents).data, terms.data);
  same<string[]>(model.getFeatureNamesOut(), ['cafe', 'opens', 'shop']);
  same((model.vocabulary satisfies Map<string, number>).get('shop'), 2);
}
vector(tfidf.idf, 3);
for (const norm of ['l1', null] as const) {
  const options = { norm, stripAccents: null, stopWords: null, maxFeatures: null, maxDf: 2, vocabulary: ['shop'] };
  same(new TfidfVectorizer(options).fitTransform(documents).cols, 1);
}
