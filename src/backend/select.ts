import { LanewiseError } from '../core/errors.js';
import { callback, either, oneOf, resolveOptions } from '../core/options.js';
import type { EstimatorOptions } from '../core/types.js';
import { setWarningHandler, warn } from '../core/warnings.js';
import type { BayesBackend } from './bayes.js';
import type { BoostingBackend } from './boosting.js';
import type { LinearBackend } from './linear.js';
import type { NeighborBackend } from './neighbors.js';
import {
  referenceBayes,
  referenceBoosting,
  referenceLinear,
  referenceNeighbors,
  referenceTrees,
} from './reference/index.js';
import type { TreeBackend } from './tree.js';
import { wasmBayes, wasmBoosting, wasmLinear, wasmNeighbors, wasmTrees } from './wasm/index.js';
import { precompiledModule, usePrecompiled, wasmStatus } from './wasm/runtime.js';

/** Which backend `'auto'` uses here. */
export interface BackendInfo {
  name: 'wasm' | 'ts';
  relaxedSimd: boolean;
  /** Why WebAssembly cannot be used. */
  reason?: string;
}

/** Settings for this thread. A setting that is left out stays as it is, and `null` restores its default. */
export interface Configuration {
  /** `lanewise/lanewise.wasm`, already compiled: a `WebAssembly.Module`. For hosts that forbid compiling. */
  wasmModule?: object | null;
  /** Receives warnings, which otherwise go to `console.warn`. */
  onWarning?: ((message: string) => void) | null;
}

let hasWarned = false;

/** Tells which backend `'auto'` uses here, starting WebAssembly if it has not been started. */
export function backendInfo(): BackendInfo {
  const { relaxedSimd, failure } = wasmStatus();
  return failure === undefined ? { name: 'wasm', relaxedSimd } : { name: 'ts', relaxedSimd, reason: failure };
}

/** Supplies a precompiled module, or a handler for warnings. Fitted models keep working. */
export function configure(configuration: Configuration): void {
  const { wasmModule, onWarning } = resolveOptions<Configuration>('configure', configuration, {
    wasmModule: [
      undefined,
      { expected: 'a WebAssembly.Module or null', accepts: (value) => typeof value === 'object' },
    ],
    onWarning: [undefined, either(callback(), oneOf(null))],
  });
  if (wasmModule !== undefined) usePrecompiled(wasmModule);
  if (onWarning !== undefined) setWarningHandler(onWarning);
}

/** What `configure` was given, for other threads. */
export function configuredModule(): object | undefined {
  return precompiledModule();
}

type Choice = EstimatorOptions['backend'];

function usesWasm(choice: Choice): boolean {
  if (choice === 'ts') return false;
  const { failure } = wasmStatus();
  if (failure === undefined) return true;
  if (choice === 'wasm') throw new LanewiseError('BACKEND_UNAVAILABLE', `backend is 'wasm', but ${failure}.`);
  if (!hasWarned) {
    hasWarned = true;
    warn(`Using the slower TypeScript backend, because ${failure}.`);
  }
  return false;
}

export function neighborBackend(choice: Choice): NeighborBackend {
  return usesWasm(choice) ? wasmNeighbors : referenceNeighbors;
}

export function treeBackend(choice: Choice): TreeBackend {
  return usesWasm(choice) ? wasmTrees : referenceTrees;
}

export function linearBackend(choice: Choice): LinearBackend {
  return usesWasm(choice) ? wasmLinear : referenceLinear;
}

export function bayesBackend(choice: Choice): BayesBackend {
  return usesWasm(choice) ? wasmBayes : referenceBayes;
}

export function boostingBackend(choice: Choice): BoostingBackend {
  return usesWasm(choice) ? wasmBoosting : referenceBoosting;
}
