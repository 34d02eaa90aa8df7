// Compiles and instantiates the embedded binaries.

import { instantiateSync } from '@assemblyscript/loader';
import relaxedBinary from '../../../build/relaxed.wasm';
import stamp from '../../../build/standard.stamp';
import standardBinary from '../../../build/standard.wasm';
import type { Kernels, RelaxedKernels } from './kernels.js';

export interface Modules {
  readonly standard: WebAssembly.Module;
  readonly relaxed?: WebAssembly.Module;
}

export interface Instance {
  readonly memory: WebAssembly.Memory;
  readonly kernels: Kernels;
  readonly relaxed: RelaxedKernels | undefined;
}

function decode(base64: string): Uint8Array<ArrayBuffer> {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes;
}

export function compileEmbedded(): Modules {
  const standard = new WebAssembly.Module(decode(standardBinary));
  const relaxed = decode(relaxedBinary);
  return WebAssembly.validate(relaxed) ? { standard, relaxed: new WebAssembly.Module(relaxed) } : { standard };
}

export function isOurModule(module: object): boolean {
  return (
    typeof WebAssembly === 'object' &&
    module instanceof WebAssembly.Module &&
    WebAssembly.Module.customSections(module, stamp).length > 0
  );
}

export function instantiate(modules: Modules): Instance {
  const memory = new WebAssembly.Memory({ initial: 1 });
  // The instance's own exports: the loader's wrappers only add a rest-argument call that raw pointers do not need.
  const exportsOf = (module: WebAssembly.Module): unknown =>
    instantiateSync(module, { env: { memory } }).instance.exports;
  const relaxed = modules.relaxed && (exportsOf(modules.relaxed) as RelaxedKernels);
  return {
    memory,
    kernels: exportsOf(modules.standard) as Kernels,
    relaxed: relaxed?.probeDot(-100, 101) === -20200 ? relaxed : undefined,
  };
}
