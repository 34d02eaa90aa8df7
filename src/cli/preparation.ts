// The steps that go before a model. They are saved with it, so it takes rows as the file has them.

import type { Learner } from '../core/learner.js';
import {
  ColumnTransformer,
  DateFeatures,
  makePipeline,
  SimpleImputer,
  StandardScaler,
  TfidfVectorizer,
} from '../index.js';
import type { Problem } from './problem.js';

/** What a model needs done to its columns. */
export type Needs = 'filling' | 'scaling';

const MOST_SPARSE_WORDS = 50_000;
/** A model that takes no sparse rows holds a cell for each row and word. It gets fewer words, and fewer still of a long file. */
const DENSE_WORDS = { least: 50, most: 500, cells: 2 ** 26 };

function wordsFor(rows: number, texts: number, takesSparse: boolean): number {
  const { least, most, cells } = DENSE_WORDS;
  return takesSparse ? MOST_SPARSE_WORDS : Math.max(least, Math.min(most, Math.floor(cells / rows / texts)));
}

export function stepsFor({ features, y, outline }: Problem, needs: Needs | undefined, takesSparse: boolean): Learner[] {
  const [dates, texts] = ['date', 'text'].map((own) =>
    features.filter(({ role }) => role === own).map(({ name }) => name),
  );
  const parts = outline.dateParts;
  const expand = dates.length > 0 ? [new DateFeatures({ columns: dates, parts })] : [];
  // There is an imputer even if no cell is missing now, because one may be at prediction.
  const tidy = [...(needs ? [new SimpleImputer()] : []), ...(needs === 'scaling' ? [new StandardScaler()] : [])];
  if (texts.length === 0) return [...expand, ...tidy];

  // Words stay unscaled, and so sparse.
  const maxFeatures = wordsFor(y.length, texts.length, takesSparse);
  const others = features.flatMap(({ name, role }) =>
    role === 'date' ? parts.map((part) => `${name}.${part}`) : role === 'text' ? [] : [name],
  );
  const transformers = [
    ...texts.map((name) => ({ columns: [name], transformer: new TfidfVectorizer({ maxFeatures, sublinearTf: true }) })),
    ...(needs && others.length > 0 ? [{ columns: others, transformer: makePipeline(...tidy) }] : []),
  ];
  return [...expand, new ColumnTransformer({ transformers })];
}
