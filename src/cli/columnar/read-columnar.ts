// Parquet and Arrow files are decoded in another process. The decoders trust the lengths that a file states, so one
// damaged byte can make them loop or fill the heap, and neither can be caught in the process where it happens.

import { fork } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { invalidData, LanewiseError } from '../../core/errors.js';
import type { Column } from '../../data/columns/column.js';
import type { Format, Job, Message } from './protocol.js';

export interface Decoded {
  readonly names: readonly string[];
  readonly rows: number;
  /** Absent where a column was dropped, or is of a type that no model can use. */
  readonly columns: readonly (Column | undefined)[];
}

/** What the decoder may take, which is many times what a sound file needs. The time is for one column of a row group. */
function allowanceFor(size: number): { heapMiB: number; seconds: number } {
  const sizeMiB = size / 2 ** 20;
  return { heapMiB: Math.ceil(Math.min(512 + 64 * sizeMiB, 8192)), seconds: 30 + 4 * sizeMiB };
}

/** By a file's first bytes or else its name, so that one which is damaged at its start is not taken for a CSV file. */
export function formatOf(name: string, start: Uint8Array): Format | undefined {
  const mark = String.fromCharCode(...start.subarray(0, 8));
  // A header may start with PAR1 too, but does not go on with a page's first byte.
  if (mark.startsWith('PAR1\x15')) return 'Parquet';
  if (['ARROW1\0\0', 'FEA1\0', '\xff\xff\xff\xff'].some((own) => mark.startsWith(own))) return 'Arrow';
  return /\.(parquet|pq)$/i.test(name) ? 'Parquet' : /\.(arrows?|feather|ipc)$/i.test(name) ? 'Arrow' : undefined;
}

export function readColumnar(job: Job): Promise<Decoded> {
  const { heapMiB, seconds } = allowanceFor(job.bytes.length);
  const decoder = fork(fileURLToPath(new URL('./decoder.js', import.meta.url)), {
    execArgv: [`--max-old-space-size=${heapMiB}`],
    serialization: 'advanced',
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
  });
  const stop = (): boolean => decoder.kill('SIGKILL');
  const watchdog = setTimeout(stop, 1000 * seconds);
  const damaged = (cause: string): Error =>
    invalidData(`The ${job.format} file is damaged, or cannot be read: ${cause.replace(/\.$/, '')}.`);
  return new Promise<Decoded>((done, fail) => {
    const columns: (Column | undefined)[] = [];
    let header: Omit<Decoded, 'columns'> | undefined;
    decoder.on('message', (message: Message) => {
      watchdog.refresh();
      if (message.type === 'header') header = { names: message.names, rows: message.rows };
      if (message.type === 'column') columns.push(message.column);
      if (message.type === 'error')
        fail(message.code ? new LanewiseError(message.code, message.message) : damaged(message.message));
      if (header?.names.length === columns.length) done({ ...header, columns });
    });
    decoder.on('error', fail);
    decoder.on('close', () => fail(damaged('decoding took more memory or time than a file of its size should need')));
    decoder.send(job);
  }).finally(() => {
    clearTimeout(watchdog);
    stop();
  });
}
