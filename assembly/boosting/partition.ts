/** Moves the rows whose code has branch 0 to the front, stably. Each goes to both sides, so no branch is mispredicted. */
export function partitionByBin(codes: usize, branchOfBin: usize, rows: usize, count: i32, spare: usize): void {
  const end = rows + ((<usize>count) << 2);
  let moved: usize = 0;
  for (let at = rows; at < end; at += 4) {
    const row = load<usize>(at);
    store<usize>(at - moved, row);
    store<usize>(spare + moved, row);
    moved += (<usize>load<u8>(branchOfBin + <usize>load<u8>(codes + row))) << 2;
  }
  memory.copy(end - moved, spare, moved);
}
