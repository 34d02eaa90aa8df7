// Wall clocks and instants, both as milliseconds since 1970. The rules of each zone are the engine's.

import { DAY, utcOffset } from '../data/iso-dates.js';

/** A day's offsets from UTC, and the instant at which one gives way to the other. */
type DayOffsets = { readonly before: number; readonly after: number; readonly change: number };

/** Enough for three centuries. */
export const KEPT_DAYS = 2 ** 17;

function offsetFormat(timeZone: string): Intl.DateTimeFormat {
  return new Intl.DateTimeFormat('en-US', { timeZone, timeZoneName: 'longOffset', hour: 'numeric' });
}

/** Only some engines take an offset for a zone, and a saved model must load on all. */
export function isTimeZone(name: unknown): boolean {
  try {
    return name === 'UTC' || (typeof name === 'string' && /^[a-z]/i.test(name) && Boolean(offsetFormat(name)));
  } catch {
    return false;
  }
}

/** Intl takes microseconds to give an offset, so it is asked about each day, not each row. */
export class TimeZone {
  private readonly format: Intl.DateTimeFormat | undefined;
  private readonly days = new Map<number, DayOffsets>();

  constructor(name: string) {
    this.format = name === 'UTC' ? undefined : offsetFormat(name);
  }

  offsetAt(time: number): number {
    if (!this.format) return 0;
    const day = Math.floor(time / DAY) | 0;
    const { before, after, change } = this.days.get(day) ?? this.learn(day);
    return time < change ? before : after;
  }

  /** A time that the clocks skipped or repeated takes the offset from before they changed. */
  instantOf(wall: number): number {
    const before = this.offsetAt(wall - DAY);
    if (this.offsetAt(wall - before) === before) return wall - before;
    const after = this.offsetAt(wall + DAY);
    return wall - (this.offsetAt(wall - after) === after ? after : before);
  }

  /** No zone has changed its clocks twice in a day. */
  private learn(day: number): DayOffsets {
    let [start, change] = [day * DAY, (day + 1) * DAY];
    const [before, after] = [this.ask(start), this.ask(change)];
    while (before !== after && change - start > 1) {
      const middle = Math.floor((start + change) / 2);
      if (this.ask(middle) === before) start = middle;
      else change = middle;
    }
    if (this.days.size === KEPT_DAYS) this.days.clear();
    const offsets = { before, after, change };
    this.days.set(day, offsets);
    return offsets;
  }

  private ask(time: number): number {
    const text = (this.format as Intl.DateTimeFormat).format(time);
    const [, sign = '+', hours = 0, minutes = 0, seconds = 0] = /GMT(.)(\d\d):(\d\d)(?::(\d\d))?/.exec(text) ?? [];
    return Math.round(utcOffset(sign, Number(hours), Number(minutes) + Number(seconds) / 60));
  }
}
