import type { Pointer } from './kernels.js';

export interface Block {
  readonly address: Pointer;
  readonly bytes: number;
}

const PAGE = 65536;
/** One page short of 4 GiB, so that the address after a block still fits 32 bits. */
const MAX_PAGES = 65535;
const CACHE_LINE = 64;

export function aligned(bytes: number): number {
  return Math.ceil(bytes / CACHE_LINE) * CACHE_LINE;
}

/** A first-fit allocator over a WebAssembly memory. Blocks are not zeroed. */
export class Arena {
  // Views of the whole memory. Growth empties them, so read them afresh after anything that allocates.
  bytes!: Uint8Array;
  ints!: Int32Array;
  floats!: Float32Array;
  doubles!: Float64Array;

  private readonly memory: WebAssembly.Memory;
  /** By ascending address. */
  private readonly blocks: Block[] = [];

  constructor(memory: WebAssembly.Memory) {
    this.memory = memory;
    this.takeViews();
  }

  /** Gives nothing if the memory cannot grow far enough. */
  allocate(size: number): Block | undefined {
    const bytes = aligned(size);
    // Address 0 means "none" to the kernels.
    let address = CACHE_LINE;
    let index = 0;
    for (; index < this.blocks.length && this.blocks[index].address - address < bytes; index++) {
      address = this.blocks[index].address + this.blocks[index].bytes;
    }
    if (!this.growTo(address + bytes)) return undefined;
    const block = { address, bytes };
    this.blocks.splice(index, 0, block);
    return block;
  }

  free(block: Block): void {
    this.blocks.splice(this.blocks.lastIndexOf(block), 1);
  }

  private growTo(end: number): boolean {
    const pages = this.bytes.length / PAGE;
    const needed = Math.ceil(end / PAGE);
    if (needed <= pages) return true;
    if (needed > MAX_PAGES) return false;
    // At least an eighth more, so that many small blocks do not each pay for growth. The host's cap may lie between.
    const roomy = Math.min(MAX_PAGES, Math.ceil(pages * 1.125));
    return (roomy > needed && this.growBy(roomy - pages)) || this.growBy(needed - pages);
  }

  private growBy(pages: number): boolean {
    try {
      this.memory.grow(pages);
    } catch {
      return false;
    }
    this.takeViews();
    return true;
  }

  private takeViews(): void {
    const { buffer } = this.memory;
    this.bytes = new Uint8Array(buffer);
    this.ints = new Int32Array(buffer);
    this.floats = new Float32Array(buffer);
    this.doubles = new Float64Array(buffer);
  }
}
