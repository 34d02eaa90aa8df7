// A Web Worker or a Node worker thread, behind one interface.

import source from '../../build/worker.txt';
import { messageOf } from '../core/errors.js';
import { START_SECONDS, scriptName } from '../core/worker-file.js';
import { nodeModule, type Reply, type Request } from './messages.js';

export interface Thread {
  send(request: Request, transfer?: ArrayBuffer[]): void;
  /** Whether it keeps the process alive. */
  hold(isHeld: boolean): void;
  stop(): Promise<unknown> | undefined;
}

export interface Listener {
  onReply(reply: Reply): void;
  /** It may be called more than once, and after `stop`. */
  onDeath(reason: string): void;
}

interface NodeWorker {
  on(event: string, listener: (value: never) => void): void;
  postMessage(request: Request, transfer?: ArrayBuffer[]): void;
  ref(): void;
  unref(): void;
  terminate(): Promise<number>;
}

type NodeThreads = { Worker: new (source: string | URL, options: object) => NodeWorker };

let scriptUrl: string | undefined;

function blobUrl(): string {
  scriptUrl ??= URL.createObjectURL(new Blob([source], { type: 'text/javascript' }));
  return scriptUrl;
}

function startWebWorker(url: string | undefined, { onReply, onDeath }: Listener): Thread {
  const worker = new Worker(url ?? blobUrl(), { name: 'lanewise' });
  worker.onmessage = ({ data }) => onReply(data);
  worker.onmessageerror = () => onDeath('a message could not be read');
  worker.onerror = (event) => {
    event.preventDefault();
    onDeath(event.message ?? 'its script did not load');
  };
  return {
    send: (request, transfer) => worker.postMessage(request, transfer ?? []),
    hold: () => undefined,
    stop: () => void worker.terminate(),
  };
}

function startNodeWorker({ Worker }: NodeThreads, url: string | undefined, { onReply, onDeath }: Listener): Thread {
  const script = url?.startsWith('file:') ? new URL(url) : (url ?? source);
  // The process's own flags, such as --input-type, may not suit this script.
  const worker = new Worker(script, { eval: !url, execArgv: [], name: 'lanewise' });
  worker.on('message', onReply);
  worker.on('messageerror', (error) => onDeath(messageOf(error)));
  worker.on('error', (error) => onDeath(messageOf(error)));
  worker.on('exit', (code) => onDeath(`it exited with code ${code}`));
  return {
    send: (request, transfer) => worker.postMessage(request, transfer),
    hold: (isHeld) => (isHeld ? worker.ref() : worker.unref()),
    stop: () => worker.terminate(),
  };
}

function startAnyWorker(url: string | undefined, listener: Listener): Thread {
  const threads = nodeModule<NodeThreads>('node:worker_threads');
  return threads ? startNodeWorker(threads, url, listener) : startWebWorker(url, listener);
}

/** Starts the script at `url`, which must prove to be ours, or else the copy that this module holds. */
export function startThread(url: string | undefined, listener: Listener): Thread {
  if (!url) return startAnyWorker(url, listener);
  let isReady = false;
  const thread = startAnyWorker(url, {
    ...listener,
    onReply(reply) {
      clearTimeout(deadline);
      isReady ||= reply?.is === 'ready' && reply.script === scriptName('parallel');
      if (isReady) listener.onReply(reply);
      else listener.onDeath('it runs another script');
    },
  });
  const deadline = setTimeout(listener.onDeath, START_SECONDS * 1000, `it gave no answer in ${START_SECONDS} s`);
  // In Node, the thread alone decides whether the process stays alive.
  (deadline as { unref?(): void }).unref?.();
  return thread;
}

/** What to add when a worker does not start. Browsers give no reason. */
export function startingHint(url: string | undefined): string {
  if (url) return ` workerUrl is ${url}, which must be ${scriptName('parallel')}, and in a page, on its own origin.`;
  if (nodeModule('node:worker_threads')) return '';
  return ' If the page has a Content Security Policy, it must allow blob: in its worker-src directive, or in script-src if it has none. Or else serve lanewise/parallel/worker.js, and give its address as workerUrl.';
}

export function coreCount(): number {
  return (
    nodeModule<{ availableParallelism(): number }>('node:os')?.availableParallelism() ??
    globalThis.navigator?.hardwareConcurrency ??
    2
  );
}
