import { limitExceeded } from '../../core/errors.js';
import { Arena, aligned, type Block } from './arena.js';
import type { Family, Instance } from './instance.js';
import type { Kernels, Pointer, RelaxedKernels } from './kernels.js';
import { Residents } from './residents.js';

/** Small scratch comes from a fixed stack, at the cost of an addition. */
const STACK_BYTES = 2 ** 20;
/** Memory beyond twice the residents' plus this is worth starting afresh to get back. */
const IDLE_BYTES = 2 ** 27;

/** One instance of the kernels, and the management of its memory. */
export class Machine {
  readonly kernels: Kernels;
  readonly relaxed: RelaxedKernels | undefined;
  readonly arena: Arena;
  readonly residents: Residents;

  private readonly instance: Instance;
  private readonly stack: Block;
  private stackUsed = 0;
  private readonly largeScratch: Block[] = [];

  constructor(instance: Instance, onResidentDropped: () => void) {
    this.instance = instance;
    this.kernels = instance.kernels;
    this.relaxed = instance.relaxed;
    this.arena = new Arena(instance.memory);
    this.residents = new Residents(this.arena, onResidentDropped);
    this.stack = this.allocate(STACK_BYTES);
  }

  get isMostlyIdle(): boolean {
    return this.arena.bytes.length > 2 * this.residents.bytes + IDLE_BYTES;
  }

  /** Adds a family to `kernels`, unless it is there. */
  link(family: Family): void {
    this.instance.link(family);
  }

  /** Runs one operation. Its scratch is released at the end, and its residents stay put until then. */
  run<Result>(operation: (machine: Machine) => Result): Result {
    this.residents.beginOperation();
    return this.borrowScratch(operation);
  }

  /** Runs `work`, and then releases the scratch that it took. */
  borrowScratch<Result>(work: (machine: Machine) => Result): Result {
    const { stackUsed, largeScratch } = this;
    const largeCount = largeScratch.length;
    try {
      return work(this);
    } finally {
      this.stackUsed = stackUsed;
      while (largeScratch.length > largeCount) this.arena.free(largeScratch.pop() as Block);
    }
  }

  /** Uninitialised memory that lasts until the operation ends. */
  scratch(bytes: number): Pointer {
    if (this.stackUsed + bytes <= STACK_BYTES) {
      const address = this.stack.address + this.stackUsed;
      this.stackUsed += aligned(bytes);
      return address;
    }
    const block = this.allocate(bytes);
    this.largeScratch.push(block);
    return block.address;
  }

  zeros(bytes: number): Pointer {
    const address = this.scratch(bytes);
    this.arena.bytes.fill(0, address, address + bytes);
    return address;
  }

  /** A copy of `array` in scratch. */
  upload(array: ArrayBufferView): Pointer {
    const address = this.scratch(array.byteLength);
    this.write(address, array);
    return address;
  }

  write(address: Pointer, array: ArrayBufferView): void {
    this.arena.bytes.set(new Uint8Array(array.buffer, array.byteOffset, array.byteLength), address);
  }

  readDoubles(address: Pointer, count: number): Float64Array {
    return this.arena.doubles.slice(address / 8, address / 8 + count);
  }

  /** Makes a resident for `key` out of regions of the given sizes. What `build` returns must not refer to `key`. */
  settle<Region extends string, Value>(
    key: object,
    sizes: Record<Region, number>,
    build: (addresses: Record<Region, Pointer>) => Value,
  ): Value {
    const regions = Object.keys(sizes) as Region[];
    const bytes = regions.reduce((sum, region) => sum + aligned(sizes[region]), 0);
    return this.residents.put(
      key,
      bytes,
      () => this.allocate(bytes),
      ({ address }) => {
        const addresses = {} as Record<Region, Pointer>;
        for (const region of regions) {
          addresses[region] = address;
          address += aligned(sizes[region]);
        }
        return build(addresses);
      },
    );
  }

  private allocate(bytes: number): Block {
    do {
      const block = this.arena.allocate(bytes);
      if (block) return block;
    } while (this.residents.evictOldest());
    throw limitExceeded(
      `This job needs a block of ${Math.ceil(bytes / 2 ** 20)} MiB, and WebAssembly memory (4 GiB at most) ` +
        'cannot grow to hold it. Use fewer rows or columns.',
    );
  }
}
