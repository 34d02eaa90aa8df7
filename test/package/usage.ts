// Compiled against the built types by public-types.test.ts; never run.

import { KNeighborsClassifier, KNeighborsRegressor, type Label, load, Matrix, verifyBackends } from 'lanewise';

interface Penguin {
  island: string;
  bodyMass: number | null;
}

declare const penguins: readonly Penguin[];
declare const species: readonly ('Adelie' | 'Gentoo')[];
const frozen = [[1, 2]] as const;

const classifier = new KNeighborsClassifier({ nNeighbors: 3 }).fit(penguins, species);
classifier.predictOne(penguins[0]) satisfies 'Adelie' | 'Gentoo';
classifier.clone({ weights: 'distance' }).fit(frozen, Uint8Array.of(1)).predict(frozen) satisfies number[];
classifier.predictProba(penguins).row(0) satisfies Float64Array;
classifier.options.nNeighbors satisfies number;
verifyBackends(classifier, penguins, species).ok satisfies boolean;
// @ts-expect-error: not one of the labels
classifier.add(penguins, [7]);
// @ts-expect-error: not a metric
classifier.clone({ metric: 'l2' });
// @ts-expect-error: options are read-only
classifier.options.nNeighbors = 1;
// @ts-expect-error: a regressor's targets are numbers
new KNeighborsRegressor().fit(Matrix.from(frozen), species);

KNeighborsRegressor.load(classifier.toJSON()).predict(frozen) satisfies Float64Array;
KNeighborsClassifier.load(classifier.save()).classes satisfies readonly Label[];
const loaded = load(classifier.save());
if (loaded.kind === 'KNeighborsRegressor') loaded.predictOne([1, null]) satisfies number;
