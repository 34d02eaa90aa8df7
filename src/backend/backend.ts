// The seam between estimators and arithmetic has an interface for each family, in the files beside this one, so that a
// bundle holds only the families that it uses. Operations are coarse, take and return plain typed arrays, trust their
// input, and never call back into user code.

/** A backend that may keep a copy of an object under its identity. */
export interface Caching {
  /** Frees at once whatever is kept for an object that will not be used again. */
  release(key: object): void;
}
