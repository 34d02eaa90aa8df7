// Takes entries out of a k-d tree. Boxes shrink to what is left, so that searches do not keep visiting an emptied region.

import { At } from '../core/memory';
import { Entries, NODE_HEADER, Node, nodeBytes } from './kd-build';

function emptyBox(node: Node, rowBytes: usize): void {
  const box = changetype<usize>(node) + NODE_HEADER;
  for (let at: usize = 0; at < rowBytes; at += 16) {
    v128.store(box + at, f64x2.splat(Infinity));
    v128.store(box + rowBytes + at, f64x2.splat(-Infinity));
  }
  node.lowestSlot = i32.MAX_VALUE;
}

function widenBox(node: Node, rowBytes: usize, low: usize, high: usize, slot: i32): void {
  const box = changetype<usize>(node) + NODE_HEADER;
  for (let at: usize = 0; at < rowBytes; at += 16) {
    v128.store(box + at, f64x2.pmin(v128.load(box + at), v128.load(low + at)));
    v128.store(box + rowBytes + at, f64x2.pmax(v128.load(box + rowBytes + at), v128.load(high + at)));
  }
  node.lowestSlot = min(node.lowestSlot, slot);
}

function includeChild(node: Node, rowBytes: usize, child: Node): void {
  const low = changetype<usize>(child) + NODE_HEADER;
  widenBox(node, rowBytes, low, low + rowBytes, child.lowestSlot);
}

/** Marks `entry` dead, and measures again the boxes from its leaf up to `node`. */
export function removeEntry(entries: Entries, node: Node, entry: i32): void {
  const rowBytes = entries.space.stride << 3;
  emptyBox(node, rowBytes);
  if (node.right !== 0) {
    const left = changetype<Node>(changetype<usize>(node) + nodeBytes(entries.space.stride));
    const right = changetype<Node>(node.right);
    removeEntry(entries, entry < left.end ? left : right, entry);
    includeChild(node, rowBytes, left);
    includeChild(node, rowBytes, right);
    return;
  }
  At.setInt(entries.slots, entry, -1);
  for (let other = node.start; other < node.end; other++) {
    const point = entries.points + <usize>other * rowBytes;
    if (entries.slotAt(other) >= 0) widenBox(node, rowBytes, point, point, entries.slotAt(other));
  }
}

/** Closes the gaps of dead entries from `start` to `end`, and gives the new end. */
export function dropDeadEntries(entries: Entries, start: i32, end: i32): i32 {
  const rowBytes = entries.space.stride << 3;
  let kept = start;
  for (let entry = start; entry < end; entry++) {
    if (entries.slotAt(entry) < 0) continue;
    if (kept < entry)
      At.copy(entries.points + <usize>kept * rowBytes, entries.points + <usize>entry * rowBytes, rowBytes);
    At.setInt(entries.slots, kept++, entries.slotAt(entry));
  }
  return kept;
}
