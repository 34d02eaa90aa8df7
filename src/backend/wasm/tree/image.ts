import { resized } from '../../../data/table.js';
import type { Pointer } from '../kernels.js';
import type { Machine } from '../machine.js';

/** Memory for a kernel, put together in JavaScript. Its addresses are offsets from its start, so it can go anywhere. */
export class Image {
  /** Growth replaces this, so read it afresh after anything that reserves. */
  words = new Int32Array(1024);
  bytes = 0;

  /** The address of that many zeros. */
  reserve(bytes: number, alignment = 16): number {
    const address = alignment * Math.ceil(this.bytes / alignment);
    this.bytes = address + bytes;
    if (this.bytes > this.words.byteLength) this.words = resized(this.words, Math.ceil(this.bytes / 2));
    return address;
  }

  /** The address of a copy of `array`, which has its buffer to itself. */
  add(array: Int32Array | Float64Array): number {
    const address = this.reserve(array.byteLength);
    this.words.set(new Int32Array(array.buffer), address / 4);
    return address;
  }

  /** Fills in a struct whose fields all have 32 bits. */
  put<Field extends string>(
    struct: { at: Record<Field, number> },
    address: number,
    fields: Record<Field, number>,
  ): void {
    for (const field in fields) this.words[(address + struct.at[field]) / 4] = fields[field];
  }

  finish(): Int32Array {
    return this.words.slice(0, this.bytes / 4);
  }
}

/** Where a finished image is in the machine's memory. */
export function addressOf(machine: Machine, image: Int32Array): Pointer {
  return (
    machine.residents.get<Pointer>(image) ??
    machine.settle(image, { start: image.byteLength }, ({ start }) => {
      machine.write(start, image);
      return start;
    })
  );
}
