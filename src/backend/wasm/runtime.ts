// The life of this thread's machine: made on first use, let go when it is mostly idle, replaced after a trap.

import { invalidOption, LanewiseError, messageOf } from '../../core/errors.js';
import { type Family, Instance, isOurModule } from './instance.js';
import { Machine } from './machine.js';

export interface WasmStatus {
  readonly relaxedSimd: boolean;
  /** Why WebAssembly cannot run here, as a clause. */
  readonly failure?: string;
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
  return held;
}

// Only compiling and instantiating tell: a Content Security Policy lets a module validate, and then refuses it.
function start(): WasmStatus {
  if (typeof WebAssembly === 'undefined') return { relaxedSimd: false, failure: 'this runtime has no WebAssembly' };
  try {
    return { relaxedSimd: currentMachine().relaxed !== undefined };
  } catch (thrown) {
    return { relaxedSimd: false, failure: `WebAssembly SIMD could not start (${messageOf(thrown)})` };
  }
}

export function wasmStatus(): WasmStatus {
  status ??= start();
  return status;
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

export function withMachine<Result>(family: Family, operation: (machine: Machine) => Result): Result {
  let machine: Machine | undefined;
  try {
    machine = currentMachine();
    return machine.run(family, operation);
  } catch (thrown) {
    if (thrown instanceof LanewiseError) throw thrown;
    // Its memory may be half written. Models are whole on the JavaScript side, and will be uploaded again.
    discard();
    const what = machine ? 'A WebAssembly operation failed' : 'WebAssembly could not restart';
    throw new LanewiseError('BACKEND_UNAVAILABLE', `${what}: ${messageOf(thrown)}`, { cause: thrown });
  } finally {
    loosenIfIdle();
  }
}
