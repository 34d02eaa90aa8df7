export type WholeArray = Uint8Array | Uint16Array | Int32Array | Float64Array;
type WholeArrayType = new (length: number) => WholeArray;

const PAGE = 2 ** 15;

/** The narrowest array that holds the whole numbers from 0 to `most`. */
export function arrayFor(most: number): WholeArrayType {
  return most < 2 ** 8 ? Uint8Array : most < 2 ** 16 ? Uint16Array : most < 2 ** 31 ? Int32Array : Float64Array;
}

/** A growing list of whole numbers from 0, in pages no wider than they need. Growing copies nothing. */
export class Tape {
  length = 0;
  most = 0;
  private readonly full: WholeArray[] = [];
  private page: WholeArray | undefined;
  private used = 0;

  /** None of `values` is above `most`. */
  append(values: WholeArray, most: number): void {
    const Type = arrayFor(Math.max(most, this.most));
    if (!(this.page instanceof Type) || this.used + values.length > this.page.length) {
      if (this.page) this.full.push(this.page.subarray(0, this.used));
      this.page = new Type(Math.max(values.length, Math.min(this.length, PAGE)));
      this.used = 0;
    }
    this.page.set(values, this.used);
    this.used += values.length;
    this.length += values.length;
    this.most = Math.max(most, this.most);
  }

  get pages(): WholeArray[] {
    return this.page ? [...this.full, this.page.subarray(0, this.used)] : [];
  }

  /** Fills the end of `target`. */
  copyTo<Target extends WholeArray>(target: Target): Target {
    let at = target.length - this.length;
    for (const page of this.pages) {
      target.set(page, at);
      at += page.length;
    }
    return target;
  }

  toArray(): WholeArray {
    return this.copyTo(new (arrayFor(this.most))(this.length));
  }
}
