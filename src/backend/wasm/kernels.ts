// The exports of assembly/index.ts and assembly/relaxed.ts. Each kernel's contract is in its own file there.
// A pointer that comes back must go through `>>> 0`: above 2 GiB it arrives negative.

export type { Exports as Kernels } from '../../../build/layout/index.js';
export type { Exports as RelaxedKernels } from '../../../build/layout/relaxed.js';

export type Pointer = number;

/** Room for any of the structures that the `describe…` kernels fill in. */
export const DESCRIPTOR_BYTES = 128;
