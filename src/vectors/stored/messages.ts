// What passes between a page and the worker of its stored index.

import type { ErrorCode } from '../../core/errors.js';

export type Reader = 'size' | 'has' | 'get' | 'ids' | 'search' | 'searchMany' | 'searchRadius' | 'save';

export interface Request {
  readonly method: Reader | 'open' | 'upsert' | 'remove' | 'close';
  readonly args: readonly unknown[];
}

/** Each request gets one result or one error, in the order of the requests. */
export type Reply =
  | { readonly is: 'ready'; readonly script: string }
  | { readonly is: 'warning'; readonly message: string }
  | { readonly is: 'result'; readonly result: unknown }
  | { readonly is: 'error'; readonly code: ErrorCode; readonly message: string };
