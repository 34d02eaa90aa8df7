// Writes that either finish or say that they did not.

import { randomUUID } from 'node:crypto';
import {
  closeSync,
  fchmodSync,
  fsync,
  lstatSync,
  openSync,
  readlinkSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFile,
  writeFileSync,
} from 'node:fs';
import { Socket } from 'node:net';
import { dirname, join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { messageOf } from '../core/errors.js';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT'] as const;

export async function print(text: string | Uint8Array): Promise<void> {
  try {
    // Where standard output is a file, Node's stream takes a short write for a whole one.
    if (!(process.stdout instanceof Socket)) return writeFileSync(1, text);
    await new Promise<void>((done, fail) => {
      process.stdout.on('error', fail).write(text, (error) => (error ? fail(error) : done()));
    });
  } catch (error) {
    // A reader that has seen enough, as `head` does, is no fault.
    if ((error as NodeJS.ErrnoException).code === 'EPIPE') return;
    throw new Error(`Standard output is incomplete: ${messageOf(error)}`);
  }
}

/** Where a chain of links ends, even if nothing is there yet. */
function followLinks(file: string): string {
  if (!lstatSync(file, { throwIfNoEntry: false })?.isSymbolicLink()) return file;
  return followLinks(resolve(realpathSync.native(dirname(file)), readlinkSync(file)));
}

/** The file gets its name only when it is whole. The waits let a signal's handler run before that. */
async function replaceFile(file: string, content: string | Uint8Array, mode: number | undefined): Promise<void> {
  const draft = join(realpathSync.native(dirname(file)), `.lanewise-${randomUUID()}.tmp`);
  const cleanUp = (): void => {
    rmSync(draft, { force: true });
    for (const signal of SIGNALS) process.off(signal, stop);
  };
  const stop = (signal: NodeJS.Signals): void => {
    cleanUp();
    process.kill(process.pid, signal);
  };
  for (const signal of SIGNALS) process.on(signal, stop);
  try {
    const descriptor = openSync(draft, 'wx', mode);
    try {
      if (mode !== undefined) fchmodSync(descriptor, mode);
      await promisify(writeFile)(descriptor, content);
      await promisify(fsync)(descriptor);
    } finally {
      closeSync(descriptor);
    }
    renameSync(draft, file);
  } finally {
    cleanUp();
  }
}

/** A write that fails or is stopped leaves no new file, and an earlier one whole. A device or a pipe is written to directly. */
export async function writeOutput(file: string, content: string | Uint8Array): Promise<void> {
  try {
    const earlier = statSync(file, { throwIfNoEntry: false });
    if (earlier && !earlier.isFile()) writeFileSync(file, content);
    else await replaceFile(followLinks(file), content, earlier?.mode);
  } catch (error) {
    throw new Error(`Cannot write ${file}: ${messageOf(error)}`);
  }
}
