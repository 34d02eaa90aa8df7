// What the pool and the stored index share when a worker's script is a file that the user serves.

import { typeNameOf } from './errors.js';
import type { Check } from './options.js';

declare const LANEWISE_VERSION: string;

/** A string or a `URL`, described here so that these types need neither the DOM's nor Node's. */
export type WorkerUrl = string | { readonly href: string };

/** A script that loads but is no worker of ours raises no event, so only a deadline can tell. */
export const START_SECONDS = 30;

export function workerUrlCheck(): Check {
  return {
    expected: 'a URL, or a string that is not empty',
    accepts: (value) => (typeof value === 'string' ? value !== '' : typeNameOf(value) === 'URL'),
  };
}

/** A worker's first message names its script, since a copy may be of the wrong file, or outlive an upgrade. */
export function scriptName(entry: 'parallel' | 'vectors'): string {
  return `lanewise/${entry}/worker.js of version ${LANEWISE_VERSION}`;
}
