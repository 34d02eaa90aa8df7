// The exports of assembly/index.ts and assembly/relaxed.ts. Each kernel's contract is in its own file there.
// A pointer that comes back must go through `>>> 0`: above 2 GiB it arrives negative.

import type { BayesKernels } from './bayes/kernels.js';
import type { BoostingKernels } from './boosting/kernels.js';
import type { LinearKernels } from './linear/kernels.js';
import type { NeighborKernels } from './neighbors/kernels.js';
import type { TreeKernels } from './tree/kernels.js';

export type { RelaxedKernels } from './neighbors/kernels.js';

export type Pointer = number;
export type Constant = { readonly value: number };

export type Kernels = NeighborKernels & TreeKernels & LinearKernels & BayesKernels & BoostingKernels;

/** Room for any of the structures that the `describe…` kernels fill in. */
export const DESCRIPTOR_BYTES = 128;
