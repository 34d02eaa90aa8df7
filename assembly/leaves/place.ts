/** Adding this leaves a small whole number in the low bits of a float64. */
const TWO_TO_52: f64 = 4503599627370496;
export const MISSING_PLACE: i32 = 0;
export const FIRST_CODE_PLACE: i32 = 2;

export class Category {
  /** A cell's place in a table: 0 if missing, 1 if unseen, and then each code. All from `last` on share that place. */
  @inline static placeOf(cell: f64, last: u32): u32 {
    const place = <u32>reinterpret<u64>(cell + (TWO_TO_52 + <f64>FIRST_CODE_PLACE));
    return min(place, last) & -u32(!isNaN(cell));
  }
}
