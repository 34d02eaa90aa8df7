// The life of this thread's machine: made on first use, let go when it is mostly idle, replaced after a trap.

import { invalidOption, LanewiseError, messageOf } from '../../core/errors.js';
import { type Family, Instance, isOurModule, PROBE } from './instance.js';
import { Machine } from './machine.js';

export interface WasmStatus {
  readonly relaxedSimd: boolean;
  /** Why WebAssembly cannot be relied on here, as a clause. */
  readonly failure?: string;
  /** Whether a machine has ever started. If so, a failure may have spared some families. */
  readonly hasStarted: boolean;
}

let precompiled: WebAssembly.Module | undefined;
let status: WasmStatus | undefined;
let held: Machine | undefined;
/** Memory never shrinks, so the only way to give it back is to let its machine be collected. */
let weaklyHeld: WeakRef<Machine> | undefined;

function loosenIfIdle(): void {
  if (!held?.isMostlyIdle || typeof WeakRef === 'undefined') return;
  weaklyHeld ??= new WeakRef(held);
  held = undefined;
}

function discard(): void {
  held = undefined;
  weaklyHeld = undefined;
}

function currentMachine(): Machine {
  held ??= weaklyHeld?.deref();
  if (held) return held;
  discard();
  held = new Machine(new Instance(precompiled), loosenIfIdle);
  if (status?.failure === undefined) status = { relaxedSimd: held.relaxed !== undefined, hasStarted: true };
  return held;
}

/**
 * All compiling and instantiating happens here, before an operation has touched its arguments. It can fail at any time:
 * Cloudflare Workers compile only during start-up, and a browser can run out of memories.
 */
function machineWith(family: Family): Machine {
  try {
    const machine = currentMachine();
    machine.link(family);
    return machine;
  } catch (thrown) {
    discard();
    const failure =
      typeof WebAssembly === 'undefined'
        ? 'this runtime has no WebAssembly'
        : `WebAssembly SIMD could not start (${messageOf(thrown)})`;
    status = { relaxedSimd: false, failure, hasStarted: status?.hasStarted ?? false };
    throw unavailable(failure, { cause: thrown });
  }
}

export function unavailable(failure: string, options?: ErrorOptions): LanewiseError {
  return new LanewiseError('BACKEND_UNAVAILABLE', `backend is 'wasm', but ${failure}.`, options);
}

/** Starts a machine if there is none. Only that tells: a Content Security Policy lets a module validate, then refuses it. */
export function probedStatus(): WasmStatus {
  try {
    if (status?.failure === undefined) machineWith(PROBE);
  } catch {
    // The status has the reason.
  }
  loosenIfIdle();
  return status as WasmStatus;
}

/** What is known so far. A failure stands until the module is changed. */
export function wasmStatus(): WasmStatus {
  return status ?? probedStatus();
}

export function precompiledModule(): object | undefined {
  return precompiled;
}

/** `null` goes back to the embedded binaries. */
export function usePrecompiled(module: object | null): void {
  if (module && !isOurModule(module)) {
    throw invalidOption("configure: wasmModule must be a WebAssembly.Module of this release's lanewise/lanewise.wasm.");
  }
  precompiled = module ?? undefined;
  status = undefined;
  discard();
}

/** Frees the copy of an object. With no machine there is no copy, so this starts none. */
export function release(key: object): void {
  (held ?? weaklyHeld?.deref())?.residents.release(key);
  loosenIfIdle();
}

export function withMachine<Result>(family: Family, operation: (machine: Machine) => Result): Result {
  const machine = machineWith(family);
  try {
    return machine.run(operation);
  } catch (thrown) {
    if (thrown instanceof LanewiseError) throw thrown;
    // Its memory may be half written. Models are whole on the JavaScript side, and will be uploaded again.
    discard();
    const message = `A WebAssembly operation failed: ${messageOf(thrown)}`;
    throw new LanewiseError('BACKEND_UNAVAILABLE', message, { cause: thrown });
  } finally {
    loosenIfIdle();
  }
}
