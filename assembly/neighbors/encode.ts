// Writes the codes of rows and queries in the layouts of tiles.ts.

import { boundInnerQuery, boundQuery, boundRow, Terms } from './bound';
import { Filter, Level, quantize } from './quantize';
import { Query } from './query';
import { CHUNK_COLUMNS, CODES, PANEL_ROWS, Product, panelBytes, queryPairBytes, TILE_ROWS } from './tiles';

/** Dot8's instruction wants one side in 0..127. */
const DOT8_ROW_SHIFT: i32 = 64;

/** The low bytes of four i32 codes, as one word. */
function packBytes(codes: v128): u32 {
  return i32x4.extract_lane(i8x16.shuffle(codes, codes, 0, 4, 8, 12, 0, 4, 8, 12, 0, 4, 8, 12, 0, 4, 8, 12), 0);
}

function placeRow(filter: Filter, codes: usize, lane: usize, stride: usize): void {
  const inPairs = filter.product === Product.Dot16;
  const shift = i32x4.splat(filter.product === Product.Dot8 ? DOT8_ROW_SHIFT : 0);
  for (let at = filter.staged, end = at + (stride << 2); at < end; at += 16, codes += 16) {
    const word = packBytes(i32x4.add(v128.load(at), shift));
    if (inPairs) {
      store<u16>(codes + lane * 2, word);
      store<u16>(codes + lane * 2, word >> 16, 8);
    } else {
      store<u32>(codes + lane * 4, word);
    }
  }
}

/** Encodes a float64 point, less `origin`, at a position among the filter's tiles. */
export function encodePoint(filter: Filter, position: i32, point: usize, origin: usize): void {
  const stride = filter.stride;
  quantize(filter, point, origin, false);
  const plane = filter.tiles + <usize>((position % TILE_ROWS) / PANEL_ROWS) * filter.gap;
  const panel = plane + <usize>(position / TILE_ROWS) * panelBytes(stride);
  const lane = <usize>(position % PANEL_ROWS);
  boundRow(filter, panel + lane * 4);
  placeRow(filter, panel + CODES, lane, stride);
}

function placeWideQuery(staged: usize, end: usize, words: usize): void {
  store<u32>(words, 0);
  for (let at = staged; at < end; at += 8) {
    words += 8;
    store<u16>(words, load<i32>(at));
    store<u16>(words, load<i32>(at, 4), 2);
  }
}

/** Each chunk starts from −shift · Σ q, which cancels the rows' shift. The lanes wrap on the way, but not at the end. */
function placeByteQuery(staged: usize, end: usize, words: usize, shift: i32): void {
  for (let at = staged; at < end; ) {
    const start = words;
    const chunkEnd = min(end, at + (CHUNK_COLUMNS << 2));
    let sums = i32x4.splat(0);
    for (words += 8; at < chunkEnd; at += 16, words += 8) {
      sums = i32x4.add(sums, v128.load(at));
      store<u32>(words, packBytes(v128.load(at)));
    }
    store<u16>(start, -shift * (i32x4.extract_lane(sums, 0) + i32x4.extract_lane(sums, 1)));
    store<u16>(start, -shift * (i32x4.extract_lane(sums, 2) + i32x4.extract_lane(sums, 3)), 2);
  }
}

/** Encodes the listed queries, or their sketches, less `origin`. `codes` has room for whole pairs. */
export function encodeQueries(filter: Filter, list: usize, count: i32, origin: usize, codes: usize): void {
  const product = filter.product;
  const stride = filter.stride;
  const end = filter.staged + (stride << 2);
  for (let i = 0; i < count; i++) {
    const query = Query.listed(list, i);
    const terms = Terms.of(query, filter);
    quantize(filter, filter.level === Level.Sketches ? query.sketch : query.point, filter.isInner ? 0 : origin, true);
    terms.step = product === Product.Equal ? 1.0 / 255 : filter.step;
    terms.codeNorm = filter.norm;
    terms.codeError = filter.error;
    if (filter.isInner) boundInnerQuery(filter, query, origin);
    boundQuery(filter, query);
    const words = codes + <usize>(i >> 1) * queryPairBytes(product, stride) + <usize>(i & 1) * 4;
    if (product === Product.Dot16) placeWideQuery(filter.staged, end, words);
    else placeByteQuery(filter.staged, end, words, product === Product.Dot8 ? DOT8_ROW_SHIFT : 0);
  }
}
