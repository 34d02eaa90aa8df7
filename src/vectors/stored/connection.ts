// The page's end of the worker: a promise for each request, and an error for all of them if the worker is lost.

import { invalidData, LanewiseError, messageOf } from '../../core/errors.js';
import { warn } from '../../core/warnings.js';
import { START_SECONDS, scriptName } from '../../core/worker-file.js';
import type { Reply, Request } from './messages.js';
import { portable } from './portable.js';

export interface Connection {
  /** Copies the arguments before it returns. */
  call<Result>(method: Request['method'], ...args: unknown[]): Promise<Result>;
  /** Refuses later calls, and stops the worker after the earlier ones. */
  close(): Promise<void>;
}

function startWorker(url: string | undefined): Worker {
  if (url) return new Worker(url, { type: 'module' });
  // Bundlers find the worker's file by this exact form.
  return new Worker(new URL('./worker.js', import.meta.url), { type: 'module' });
}

function startingError(url: string | undefined, reason: string): LanewiseError {
  const script = scriptName('vectors');
  const hint = url
    ? `workerUrl is ${url}, which must be ${script}`
    : `Serve ${script}, and give its address as workerUrl`;
  return new LanewiseError(
    'WORKER_FAILED',
    `The index's worker could not start: ${reason}. ${hint}. It must be on the page's origin, and a Content Security Policy must allow it in worker-src.`,
  );
}

export function connect(url: string | undefined): Connection {
  let worker: Worker;
  try {
    worker = startWorker(url);
  } catch (thrown) {
    throw startingError(url, messageOf(thrown));
  }
  const pending = new Map<number, { resolve(result: never): void; reject(error: unknown): void }>();
  let sent = 0;
  let answered = 0;
  let isReady = false;
  let refusal: LanewiseError | undefined;
  let closing: Promise<void> | undefined;
  const deadline = setTimeout(fail, START_SECONDS * 1000, `it gave no answer in ${START_SECONDS} s`);

  function fail(reason: string): void {
    clearTimeout(deadline);
    worker.terminate();
    refusal = isReady
      ? new LanewiseError('WORKER_FAILED', `The index's worker died: ${reason}. Open the index again.`)
      : startingError(url, reason);
    for (const { reject } of pending.values()) reject(refusal);
    pending.clear();
  }

  worker.onmessage = ({ data: reply }: MessageEvent<Reply>) => {
    if (!isReady) {
      clearTimeout(deadline);
      isReady = reply?.is === 'ready' && reply.script === scriptName('vectors');
      if (!isReady) fail('it runs another script');
    } else if (reply.is === 'warning') warn(reply.message);
    else {
      const caller = pending.get(answered);
      pending.delete(answered++);
      if (reply.is === 'result') caller?.resolve(reply.result as never);
      if (reply.is === 'error') caller?.reject(new LanewiseError(reply.code, reply.message));
    }
  };
  worker.onmessageerror = () => fail('a message could not be read');
  worker.onerror = (event) => {
    event.preventDefault();
    fail(event.message ?? 'its script did not load');
  };

  const call: Connection['call'] = (method, ...given) =>
    new Promise((resolve, reject) => {
      const args = given.map((value) => portable(value));
      if (refusal) throw refusal;
      try {
        worker.postMessage({ method, args });
      } catch (thrown) {
        throw invalidData(`${method} takes only data that can be copied to a worker. ${messageOf(thrown)}`);
      }
      pending.set(sent++, { resolve, reject });
    });

  return {
    call,
    close() {
      const stop = (): void => worker.terminate();
      closing ??= call('close').then(stop, stop);
      refusal ??= new LanewiseError('WORKER_FAILED', 'The index has been closed.');
      return closing;
    },
  };
}
