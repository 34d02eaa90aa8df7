// Splits on a categorical column, multiway or among three classes or more; cuts.ts has the other cases.
// The node's entries, sorted by the column, fall into levels, with missing cells as
// the last. A level's sums are a list of (slot, amount) pairs, so that many levels and many classes need no matrix.

import { At } from '../core/memory';
import { Column, ROW_BITS } from './column';
import { addToLeft, clearLeft, considerLeft, Gain } from './gain';
import { chargeGrouping, chooseLevel, orderLevels, SINGLE_CATEGORY_SHARE, settleGrouping } from './grouping';
import { EXHAUSTIVE_LEVELS, Grower, LEVEL_BYTES } from './grower';

const PAIR_BYTES: usize = 16;

@unmanaged
class Level {
  weight!: f64;
  rows!: i32;
  rank!: i32;
  pairs!: usize;
  pairsEnd!: usize;
  /** Its place in the ordering being tried. */
  position!: i32;
  branch!: i32;

  @inline static at(g: Grower, index: i32): Level {
    return changetype<Level>(g.levels + <usize>index * LEVEL_BYTES);
  }
}

function collectLevels(g: Grower, column: Column, entries: usize): i32 {
  clearLeft(g);
  let count = 0;
  let pair = g.pairs;
  for (let i = 0; i < g.size; ) {
    const level = Level.at(g, count++);
    const first = i;
    const rank = column.rankOf(At.int(entries, i));
    level.rank = rank;
    level.pairs = pair;
    level.weight = 0;
    for (; i < g.size && column.rankOf(At.int(entries, i)) === rank; i++) {
      const offset = At.int(entries, i) & ROW_BITS;
      const slot = g.slots === 1 ? 0 : load<i32>(g.slotOfRow + (offset >> 1));
      if (g.slots === 1 ? i === first : At.double(g.left, slot) === 0) {
        store<i32>(pair, slot, 8);
        pair += PAIR_BYTES;
      }
      level.weight += addToLeft(g, offset);
    }
    level.rows = i - first;
    level.pairsEnd = pair;
    for (let at = level.pairs; at < pair; at += PAIR_BYTES) {
      store<f64>(at, At.double(g.left, load<i32>(at, 8)));
      At.setDouble(g.left, load<i32>(at, 8), 0);
    }
  }
  return count;
}

function addLevel(g: Grower, level: Level): f64 {
  for (let at = level.pairs; at < level.pairsEnd; at += PAIR_BYTES)
    At.addDouble(g.left, load<i32>(at, 8), load<f64>(at));
  return level.weight;
}

function considerGroup(g: Grower, leftRows: i32, leftWeight: f64): bool {
  return leftRows >= g.minLeaf && g.size - leftRows >= g.minLeaf && considerLeft(g, leftWeight);
}

/** The gain of a branch for each level, which no grouping exceeds. */
function gainOfEach(g: Grower, count: i32): f64 {
  let terms: f64 = 0;
  for (let i = 0; i < count; i++) {
    const level = Level.at(g, i);
    let parts: f64 = 0;
    for (let at = level.pairs; at < level.pairsEnd; at += PAIR_BYTES) parts += Gain.part(g, load<f64>(at));
    terms += Gain.term(g, parts, level.weight);
  }
  return terms - g.parentTerm;
}

function splitEachLevel(g: Grower, count: i32): bool {
  let branchTerm: f64 = 0;
  for (let i = 0; i < count; i++) {
    const level = Level.at(g, i);
    if (level.rows < g.minLeaf) return false;
    branchTerm += Gain.part(g, level.weight);
    level.branch = i;
  }
  if (!Gain.propose(g, gainOfEach(g, count), Level.at(g, 0).weight)) return false;
  g.branches = count;
  g.branchTerm = branchTerm;
  return true;
}

function trySingles(g: Grower, count: i32): bool {
  let best = -1;
  for (let i = 0; i < count; i++) {
    const level = Level.at(g, i);
    if (level.weight < SINGLE_CATEGORY_SHARE * g.weight) continue;
    clearLeft(g);
    if (considerGroup(g, level.rows, addLevel(g, level))) best = i;
  }
  for (let i = 0; i < count; i++) Level.at(g, i).branch = i32(i !== best);
  return best >= 0;
}

function tryEveryGrouping(g: Grower, count: i32): bool {
  let best = 0;
  for (let group = 1; group < 1 << (count - 1); group++) {
    clearLeft(g);
    let leftRows = 0;
    let leftWeight: f64 = 0;
    for (let rest = group; rest !== 0; rest &= rest - 1) {
      leftRows += Level.at(g, ctz(rest)).rows;
      leftWeight += addLevel(g, Level.at(g, ctz(rest)));
    }
    if (considerGroup(g, leftRows, leftWeight)) best = group;
  }
  if (best === 0) return false;
  for (let i = 0; i < count; i++) Level.at(g, i).branch = 1 - ((best >> i) & 1);
  return true;
}

/** Orders the levels by their share of one slot, and tries each cut of that order. */
function tryOrdering(g: Grower, count: i32, slot: i32): bool {
  for (let i = 0; i < count; i++) {
    const level = Level.at(g, i);
    let amount: f64 = 0;
    for (let at = level.pairs; at < level.pairsEnd; at += PAIR_BYTES)
      if (load<i32>(at, 8) === slot) amount = load<f64>(at);
    At.setDouble(g.levelKeys, i, amount / level.weight);
  }
  orderLevels(g, count);
  clearLeft(g);
  let leftRows = 0;
  let leftWeight: f64 = 0;
  let last = -1;
  for (let position = 0; position < count; position++) {
    const level = Level.at(g, At.int(g.levelOrder, position));
    level.position = position;
    leftRows += level.rows;
    leftWeight += addLevel(g, level);
    if (considerGroup(g, leftRows, leftWeight)) last = position;
  }
  if (last < 0) return false;
  for (let i = 0; i < count; i++) Level.at(g, i).branch = i32(Level.at(g, i).position > last);
  return true;
}

function isHeavier(g: Grower, slot: i32, other: i32): bool {
  const total = At.double(g.totals, slot);
  const otherTotal = At.double(g.totals, other);
  return total > otherTotal || (total === otherTotal && At.int(g.classOfSlot, slot) < At.int(g.classOfSlot, other));
}

/** The heaviest slot that is lighter than `previous`, or the heaviest of all if that is -1. */
function nextHeaviest(g: Grower, previous: i32): i32 {
  let heaviest = -1;
  for (let slot = 0; slot < g.slots; slot++) {
    if (previous >= 0 && !isHeavier(g, previous, slot)) continue;
    if (heaviest < 0 || isHeavier(g, slot, heaviest)) heaviest = slot;
  }
  return heaviest;
}

function tryGroupings(g: Grower, count: i32): bool {
  if (gainOfEach(g, count) + 0.5 * g.margin <= g.bar) return false;
  if (count <= EXHAUSTIVE_LEVELS) return tryEveryGrouping(g, count);
  let improved = false;
  for (let tried = 0, slot = -1; tried < min(g.slots, EXHAUSTIVE_LEVELS); tried++) {
    slot = nextHeaviest(g, slot);
    if (tryOrdering(g, count, slot)) improved = true;
  }
  return improved;
}

function splitInTwo(g: Grower, count: i32): bool {
  if (g.categoryPenalty === 0) return tryGroupings(g, count);
  const improved = trySingles(g, count);
  if (count === 2) return improved;
  chargeGrouping(g, count);
  return settleGrouping(g, tryGroupings(g, count)) || improved;
}

/** Tells whether a split on this column cleared the bar, and if so chooses its levels. `entries` has two or more. */
export function splitCategories(g: Grower, column: Column, entries: usize): bool {
  const count = collectLevels(g, column, entries);
  if (!(g.multiway ? splitEachLevel(g, count) : splitInTwo(g, count))) return false;
  for (let i = 0; i < count; i++) chooseLevel(g, i, Level.at(g, i).rank, Level.at(g, i).branch);
  g.chosenCount = count;
  return true;
}
