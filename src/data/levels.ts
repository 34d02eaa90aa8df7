import type { Fields } from '../core/saved/fields.js';
import type { Label } from '../core/types.js';

export function isMissing(value: unknown): boolean {
  return value === null || value === undefined || Number.isNaN(value);
}

export function isLabel(value: unknown): value is Label {
  return typeof value === 'string' || typeof value === 'boolean' || Number.isFinite(value);
}

/** Booleans, then numbers, then strings by code unit: the same order in every locale. */
export function compareLabels(a: Label, b: Label): number {
  if (typeof a !== typeof b) return typeof a < typeof b ? -1 : 1;
  return a < b ? -1 : a > b ? 1 : 0;
}

/** The distinct values of a categorical column or of the labels, each with a code: its position. */
export class Levels<L extends Label = Label> {
  readonly values: L[] = [];
  private readonly codes = new Map<unknown, number>();

  constructor(values: Iterable<L> = []) {
    for (const value of values) this.add(value);
  }

  static sorted<L extends Label>(distinct: Iterable<L>): Levels<L> {
    return new Levels(Array.from(distinct).sort(compareLabels));
  }

  static load(saved: Fields, name: string): Levels {
    const values = saved.list(name);
    saved.check(name, values.every(isLabel), 'a list of numbers, strings or booleans');
    const levels = new Levels(values as Label[]);
    saved.check(name, levels.size === values.length, 'free of repeats');
    return levels;
  }

  get size(): number {
    return this.values.length;
  }

  /** The value's code, or -1. */
  codeOf(value: unknown): number {
    return this.codes.get(value) ?? -1;
  }

  /** The value's code. A new value takes the next one, so that no stored code changes. */
  add(value: L): number {
    const known = this.codes.get(value);
    if (known !== undefined) return known;
    this.codes.set(value, this.size);
    return this.values.push(value) - 1;
  }

  /** Forgets the values added since there were `size`. */
  truncate(size: number): void {
    for (const value of this.values.splice(size)) this.codes.delete(value);
  }
}
