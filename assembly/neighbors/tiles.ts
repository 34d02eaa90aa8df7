// The integer filter's inner loop: one integer product D for each pair of a row and a query.
//
// A panel holds 4 rows, stored by dimension so that each row stays in its own lane and no horizontal sum is needed:
//
//   floors f32 × 4 | errors f32 × 4 | steps f32 × 4 | codes, 4 × stride bytes
//
// The codes are a run of groups. A group has 2 columns (Dot16) or 4 (the others) of row 0, then of row 1, and so on.
// A tile is 16 rows: one panel from each of four planes, `gap` bytes apart. One query is bound by memory, and four
// distant streams are read 1.6 times faster than one.
//
// Queries are stored in pairs, as interleaved 4-byte words: one word for each group, and one before each chunk of
// groups that gives the accumulators' starting value.

export const enum Product {
  /** Σ q·x for 16-bit queries and signed 8-bit rows, in 32-bit lanes. */
  Dot16 = 0,
  /** Σ q·x for signed 8-bit queries and 7-bit rows stored as x + 64, in 16-bit lanes. Needs relaxed SIMD. */
  Dot8 = 1,
  /** Σ min(q, x) over unsigned bytes. */
  Minimum = 2,
  /** 255 for each equal byte. */
  Equal = 3,
}

export const PANEL_ROWS: i32 = 4;
export const TILE_ROWS: i32 = 16;
export const FLOORS: usize = 0;
export const ERRORS: usize = 16;
export const STEPS: usize = 32;
export const CODES: usize = 48;
/** Columns after which 16-bit lanes are emptied into 32-bit totals. */
export const CHUNK_COLUMNS: usize = 64;
/** The 16 products of one query with one tile. */
export const PRODUCT_BYTES: usize = 64;

export function panelBytes(stride: usize): usize {
  return CODES + <usize>PANEL_ROWS * stride;
}

export function queryPairBytes(product: Product, stride: usize): usize {
  if (product === Product.Dot16) return 8 + stride * 4;
  return ((stride + CHUNK_COLUMNS - 1) / CHUNK_COLUMNS) * 8 + stride * 2;
}

export class Tiles {
  @inline static loadPanel(product: Product, group: usize): v128 {
    return product === Product.Dot16 ? v128.load8x8_s(group) : v128.load(group);
  }

  @inline static accumulate(product: Product, sum: v128, rows: v128, query: v128): v128 {
    if (ASC_FEATURE_RELAXED_SIMD) return i16x8.add(sum, i16x8.relaxed_dot_i8x16_i7x16_s(query, rows));
    if (product === Product.Dot16) return i32x4.add(sum, i32x4.dot_i16x8_s(rows, query));
    const bytes = product === Product.Minimum ? i8x16.min_u(rows, query) : i8x16.eq(rows, query);
    return i16x8.add(sum, i16x8.extadd_pairwise_i8x16_u(bytes));
  }

  @inline static flush(product: Product, first: bool, out: usize, a: v128, b: v128, c: v128, d: v128): void {
    if (product !== Product.Dot16) {
      a = i32x4.extadd_pairwise_i16x8_s(a);
      b = i32x4.extadd_pairwise_i16x8_s(b);
      c = i32x4.extadd_pairwise_i16x8_s(c);
      d = i32x4.extadd_pairwise_i16x8_s(d);
      if (!first) {
        a = i32x4.add(a, v128.load(out));
        b = i32x4.add(b, v128.load(out, 16));
        c = i32x4.add(c, v128.load(out, 32));
        d = i32x4.add(d, v128.load(out, 48));
      }
    }
    v128.store(out, a);
    v128.store(out, b, 16);
    v128.store(out, c, 32);
    v128.store(out, d, 48);
  }

  /** One tile against one query or a pair. Four panels by two queries is the most that x86-64 keeps in registers. */
  @inline static multiplyOne(
    product: Product,
    pair: bool,
    codes: usize,
    end: usize,
    gap: usize,
    words: usize,
    out: usize,
  ): void {
    let group = codes;
    do {
      const first = group === codes;
      const chunkEnd = product === Product.Dot16 ? end : min(end, group + <usize>PANEL_ROWS * CHUNK_COLUMNS);
      let a0 = v128.load32_splat(words);
      let a1 = a0;
      let a2 = a0;
      let a3 = a0;
      let b0 = v128.load32_splat(words, 4);
      let b1 = b0;
      let b2 = b0;
      let b3 = b0;
      words += 8;
      do {
        const a = v128.load32_splat(words);
        const b = pair ? v128.load32_splat(words, 4) : a;
        const rows0 = Tiles.loadPanel(product, group);
        a0 = Tiles.accumulate(product, a0, rows0, a);
        if (pair) b0 = Tiles.accumulate(product, b0, rows0, b);
        const rows1 = Tiles.loadPanel(product, group + gap);
        a1 = Tiles.accumulate(product, a1, rows1, a);
        if (pair) b1 = Tiles.accumulate(product, b1, rows1, b);
        const rows2 = Tiles.loadPanel(product, group + 2 * gap);
        a2 = Tiles.accumulate(product, a2, rows2, a);
        if (pair) b2 = Tiles.accumulate(product, b2, rows2, b);
        const rows3 = Tiles.loadPanel(product, group + 3 * gap);
        a3 = Tiles.accumulate(product, a3, rows3, a);
        if (pair) b3 = Tiles.accumulate(product, b3, rows3, b);
        words += 8;
        group += product === Product.Dot16 ? 8 : 16;
      } while (group < chunkEnd);
      Tiles.flush(product, first, out, a0, a1, a2, a3);
      if (pair) Tiles.flush(product, first, out + PRODUCT_BYTES, b0, b1, b2, b3);
    } while (group < end);
  }

  /** Writes i32 products to `out`, by tile, then query, then row. A tile stays in cache across the queries. */
  @inline static multiply(
    product: Product,
    tile: usize,
    tileCount: i32,
    gap: usize,
    stride: usize,
    queryCodes: usize,
    queryCount: i32,
    out: usize,
  ): void {
    const pairBytes = queryPairBytes(product, stride);
    for (; tileCount > 0; tileCount--) {
      const end = tile + panelBytes(stride);
      let words = queryCodes;
      for (let pairs = queryCount >> 1; pairs > 0; pairs--, words += pairBytes, out += 2 * PRODUCT_BYTES) {
        Tiles.multiplyOne(product, true, tile + CODES, end, gap, words, out);
      }
      if (queryCount & 1) {
        Tiles.multiplyOne(product, false, tile + CODES, end, gap, words, out);
        out += PRODUCT_BYTES;
      }
      tile = end;
    }
  }
}
