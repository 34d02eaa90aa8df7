// What docs/vectors.md says an index does, by brute force.

export function stored(vector, storage) {
  if (storage === 'bits') return Array.from(vector, (byte) => (byte + 256) % 256);
  const values = Array.from(vector, Math.fround);
  if (storage === 'float32') return values;
  if (values.every((value) => Number.isInteger(value) && value >= -128 && value <= 127))
    return values.map((value) => value + 0);
  const exact = Math.max(...values.map(Math.abs)) / 127;
  const unit = 2 ** (Math.floor(Math.log2(exact)) - 15);
  const step = Math.floor(exact / unit) * unit;
  return values.map((value) => Math.round(value / step) * step + 0);
}

function dot(a, b) {
  let sum = 0;
  for (let j = 0; j < a.length; j++) sum += a[j] * b[j];
  return sum;
}

const ONES = Array.from({ length: 256 }, (_, byte) => byte.toString(2).replaceAll('0', '').length);

const DISTANCES = {
  dot: (x, q) => -dot(x, q),
  cosine: (x, q) => 1 - (dot(x, q) / Math.sqrt(dot(x, x) * dot(q, q)) || 0),
  euclidean: (x, q) => Math.sqrt(x.reduce((sum, value, j) => sum + (value - q[j]) ** 2, 0)),
  hamming: (x, q) => x.reduce((sum, byte, j) => sum + ONES[(byte ^ q[j]) & 255], 0),
};

const OPERATORS = {
  in: (value, list) => list.includes(value),
  ne: (value, other) => value !== other,
  gt: (value, bound) => typeof value === typeof bound && value > bound,
  gte: (value, bound) => typeof value === typeof bound && value >= bound,
  lt: (value, bound) => typeof value === typeof bound && value < bound,
  lte: (value, bound) => typeof value === typeof bound && value <= bound,
};

function matches(metadata, where) {
  return Object.entries(where).every(([key, test]) => {
    const value = metadata[key] ?? null;
    if (typeof test !== 'object' || test === null) return value === test;
    return Object.entries(test).every(([name, operand]) => OPERATORS[name](value, operand));
  });
}

/** A Map keeps a key's place when it is set again, and loses it when it is deleted, as the index should. */
export class Model {
  rows = new Map();

  constructor({ metric, storage }) {
    this.metric = metric;
    this.storage = storage;
  }

  upsert(ids, vectors, metadata) {
    for (const [i, id] of ids.entries()) {
      this.rows.set(id, { vector: stored(vectors[i], this.storage), metadata: metadata?.[i] ?? {} });
    }
  }

  remove(ids) {
    return ids.filter((id) => this.rows.delete(id)).length;
  }

  /** Every allowed row, nearest first. */
  rank(query, { where = {}, among } = {}) {
    const listed = among && new Set(among);
    return Array.from(this.rows)
      .filter(([id, { metadata }]) => matches(metadata, where) && (!listed || listed.has(id)))
      .map(([id, { vector, metadata }]) => ({ id, distance: DISTANCES[this.metric](vector, query), metadata }))
      .sort((a, b) => a.distance - b.distance);
  }
}
