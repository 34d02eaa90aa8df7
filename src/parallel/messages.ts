// What passes between the pool and a worker.

import type { ErrorCode } from '../core/errors.js';
import type { Progress } from '../core/types.js';
import type { WorkerTask } from './tasks.js';

export type Request =
  | { readonly is: 'module'; readonly wasmModule: object }
  | { readonly is: 'payload'; readonly id: number; readonly content: unknown }
  | { readonly is: 'changes'; readonly id: number; readonly changes: readonly unknown[] }
  | { readonly is: 'drop'; readonly id: number }
  | {
      readonly is: 'task';
      readonly task: WorkerTask;
      readonly payloads: readonly number[];
      readonly reportsProgress: boolean;
    };

export type Reply =
  | { readonly is: 'ready'; readonly script: string }
  | { readonly is: 'warning'; readonly message: string }
  | { readonly is: 'progress'; readonly progress: Progress }
  | { readonly is: 'result'; readonly result: unknown }
  | { readonly is: 'error'; readonly code: ErrorCode; readonly message: string };

/** Node's modules, without an import that bundlers would try to follow. */
export function nodeModule<Module>(name: string): Module | undefined {
  return (globalThis as { process?: { getBuiltinModule?(name: string): Module } }).process?.getBuiltinModule?.(name);
}
