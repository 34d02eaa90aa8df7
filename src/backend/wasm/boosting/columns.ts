// Writes the binned columns into memory, in the layout chosen for them.

import { ENTRY_BYTES } from '../../../../build/layout/boosting/histogram.js';
import { BINNEDCOLUMN_BYTES, BinnedColumn, GROUP } from '../../../../build/layout/boosting/tally.js';
import type { Bins } from '../../boosting.js';
import { aligned } from '../arena.js';
import type { Pointer } from '../kernels.js';
import type { Machine } from '../machine.js';
import { chooseLayout, codesOf, type Layout, type Track } from './layout.js';

const BIN_BYTES = 16;
/** On average. They take 16 KiB, which leaves half of a small first-level cache for the rows that stream through it. */
const BINS_IN_GROUP = 1024;

/** Tracks that are tallied in one pass. */
interface Group {
  readonly codes: Pointer;
  readonly width: number;
  readonly bins: Pointer;
}

type Region = 'codes' | 'columns' | 'tracks' | 'trackBins' | 'links' | 'rowStarts' | 'lists' | 'tally';

export interface PlacedColumns {
  readonly at: Record<Region, Pointer>;
  readonly groups: readonly Group[];
  readonly hasSparse: boolean;
  readonly linkCount: number;
  /** The bytes of the columns' bins in the tally. The joint bins follow. */
  readonly room: number;
  readonly histogramBytes: number;
  readonly jointBytes: number;
}

function interleave(codes: Uint8Array, bytes: Uint8Array, at: Pointer, width: number): void {
  for (let row = 0; row < codes.length; row++, at += width) bytes[at] = codes[row];
}

function countUncommon(codes: Uint8Array, commonest: number, lengths: Int32Array): void {
  for (let row = 0; row < codes.length; row++) lengths[row] += Number(codes[row] !== commonest);
}

function listUncommon(codes: Uint8Array, commonest: number, bins: Pointer, ints: Int32Array, ends: Int32Array): void {
  for (let row = 0; row < codes.length; row++) {
    if (codes[row] !== commonest) ints[ends[row]++] = bins + BIN_BYTES * codes[row];
  }
}

export class ColumnWriter {
  /** The bytes of each region. */
  readonly sizes: Record<Region, number>;
  private readonly bins: Bins;
  private readonly layout: Layout;
  /** The offset of each column's first bin in the tally. */
  private readonly starts = [0];
  /** The same for each track. */
  private readonly trackStarts: number[] = [];
  private readonly room: number;
  private readonly links: number[] = [];
  private readonly listLengths: Int32Array;
  /** Where the joint bins end. Three follow that are never read, to pad the sparse lists. */
  private tallied: number;

  constructor(bins: Bins) {
    const { rows, sizes } = bins;
    const layout = chooseLayout(bins);
    this.bins = bins;
    this.layout = layout;
    // A bin for missing cells, and one to spare, which keeps full columns out of each other's cache sets.
    for (const [j, size] of sizes.entries()) this.starts.push(this.starts[j] + BIN_BYTES * (size + 2));
    this.room = aligned(this.starts[sizes.length]);
    this.tallied = this.room;
    for (const track of layout.tracks) {
      this.trackStarts.push(track.columns.length > 1 ? this.addJointBins(track) : this.starts[track.columns[0]]);
    }
    this.listLengths = new Int32Array(layout.sparse.length > 0 ? rows : 0);
    for (const j of layout.sparse) countUncommon(codesOf(bins, j), layout.commonest[j], this.listLengths);
    this.sizes = {
      codes: bins.codes.length,
      columns: BINNEDCOLUMN_BYTES * sizes.length,
      tracks: rows * layout.tracks.length,
      trackBins: 4 * (layout.tracks.length + GROUP),
      links: 4 * this.links.length,
      rowStarts: 4 * (this.listLengths.length + 1),
      lists: this.listLengths.reduce((bytes, length) => bytes + 16 * Math.ceil(length / 4), 0),
      tally: this.tallied + 3 * BIN_BYTES,
    };
  }

  write(machine: Machine, at: Record<Region, Pointer>): PlacedColumns {
    const { bins, layout, starts } = this;
    const { bytes, ints, doubles } = machine.arena;
    machine.write(at.codes, bins.codes);
    ints.set(this.links, at.links / 4);
    bytes.fill(0, at.tally, at.tally + this.sizes.tally);
    const whole = new Set(layout.tracks.flatMap(({ columns }) => (columns.length > 1 ? [] : columns)));
    for (const [j, size] of bins.sizes.entries()) {
      const column = at.columns + j * BINNEDCOLUMN_BYTES;
      ints[(column + BinnedColumn.at.start) / 4] = starts[j];
      ints[(column + BinnedColumn.at.size) / 4] = size;
      ints[(column + BinnedColumn.at.impliedBin) / 4] = whole.has(j) ? -1 : layout.commonest[j];
      const rules = bins.rules[j];
      ints[(column + BinnedColumn.at.isCategorical) / 4] = rules ? 1 : 0;
      if (!rules) continue;
      ints[(column + BinnedColumn.at.support) / 4] = rules.support;
      ints[(column + BinnedColumn.at.fullGroup) / 4] = rules.fullGroup;
      doubles[(column + BinnedColumn.at.share) / 8] = rules.share;
      doubles[(column + BinnedColumn.at.smallGroupShare) / 8] = rules.smallGroupShare;
    }
    const hasSparse = layout.sparse.length > 0;
    if (hasSparse) this.writeLists(ints, at);
    const { room } = this;
    const histogramBytes = (room / BIN_BYTES) * ENTRY_BYTES + 4 * bins.sizes.length;
    const groups = this.writeTracks(machine, at);
    return {
      at,
      groups,
      hasSparse,
      linkCount: this.links.length / 2,
      histogramBytes,
      jointBytes: this.tallied - room,
      room,
    };
  }

  /** Links each to its columns' bins, but for the commonest, which are implied. Gives the offset of the first. */
  private addJointBins({ columns, examples }: Track): number {
    const { codes, rows } = this.bins;
    const first = this.tallied;
    for (const row of examples) {
      for (const j of columns) {
        const code = codes[j * rows + row];
        if (code !== this.layout.commonest[j]) this.links.push(this.tallied, this.starts[j] + BIN_BYTES * code);
      }
      this.tallied += BIN_BYTES;
    }
    return first;
  }

  private writeTracks({ arena }: Machine, at: Record<Region, Pointer>): Group[] {
    const { tracks } = this.layout;
    const groups: Group[] = [];
    const bins = tracks.reduce((total, { used }) => total + used, 0);
    const fewest = Math.max(Math.ceil(tracks.length / GROUP), Math.ceil(bins / BINS_IN_GROUP));
    for (let first = 0, left = fewest; left > 0; left--) {
      const width = Math.ceil((tracks.length - first) / left);
      const codes = at.tracks + first * this.bins.rows;
      groups.push({ codes, width, bins: at.trackBins + 4 * first });
      for (let i = 0; i < width; i++, first++) {
        interleave(tracks[first].codes, arena.bytes, codes + i, width);
        arena.ints[at.trackBins / 4 + first] = at.tally + this.trackStarts[first];
      }
    }
    return groups;
  }

  private writeLists(ints: Int32Array, at: Record<Region, Pointer>): void {
    const { bins, layout, listLengths } = this;
    const ends = new Int32Array(bins.rows);
    let next = at.lists / 4;
    for (let row = 0; row < bins.rows; row++) {
      ints[at.rowStarts / 4 + row] = 4 * next;
      ends[row] = next;
      next += listLengths[row];
      for (let spare = at.tally + this.tallied; next % 4 > 0; spare += BIN_BYTES) ints[next++] = spare;
    }
    ints[at.rowStarts / 4 + bins.rows] = 4 * next;
    for (const j of layout.sparse)
      listUncommon(codesOf(bins, j), layout.commonest[j], at.tally + this.starts[j], ints, ends);
  }
}
