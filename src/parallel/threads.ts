// A Web Worker or a Node worker thread, behind one interface.

import source from '../../build/worker.txt';
import { messageOf } from '../core/errors.js';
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

type NodeThreads = { Worker: new (source: string, options: object) => NodeWorker };

let scriptUrl: string | undefined;

function startWebWorker({ onReply, onDeath }: Listener): Thread {
  scriptUrl ??= URL.createObjectURL(new Blob([source], { type: 'text/javascript' }));
  const worker = new Worker(scriptUrl, { name: 'lanewise' });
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

function startNodeWorker({ Worker }: NodeThreads, { onReply, onDeath }: Listener): Thread {
  // The process's own flags, such as --input-type, may not suit this script.
  const worker = new Worker(source, { eval: true, execArgv: [], name: 'lanewise' });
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

export function startThread(listener: Listener): Thread {
  const threads = nodeModule<NodeThreads>('node:worker_threads');
  return threads ? startNodeWorker(threads, listener) : startWebWorker(listener);
}

/** What to add when a worker does not start. Browsers give no reason. */
export function startingHint(): string {
  if (nodeModule('node:worker_threads')) return '';
  return ' If the page has a Content Security Policy, it must allow blob: in its worker-src directive, or in script-src if it has none.';
}

export function coreCount(): number {
  return (
    nodeModule<{ availableParallelism(): number }>('node:os')?.availableParallelism() ??
    globalThis.navigator?.hardwareConcurrency ??
    2
  );
}
