// The script of each worker. The build bundles it into one string, so that users' bundlers need know nothing of it.
// It is also a file of the package, for `workerUrl`.

import { configure } from '../backend/select.js';
import { LanewiseError } from '../core/errors.js';
import { scriptName } from '../core/worker-file.js';
import { nodeModule, type Reply, type Request } from './messages.js';
import { buffersIn } from './plain.js';
import { PayloadCache, runTask } from './tasks.js';

/** Node's `parentPort` has these of a Web Worker's members. */
interface Port {
  postMessage(reply: Reply, transfer: ArrayBuffer[]): void;
  addEventListener(type: 'message', listener: (event: { data: Request }) => void): void;
}

const port =
  nodeModule<{ parentPort: Port | null }>('node:worker_threads')?.parentPort ?? (globalThis as unknown as Port);
const cache = new PayloadCache();

function send(reply: Reply): void {
  port.postMessage(reply, buffersIn(reply));
}

configure({ onWarning: (message) => send({ is: 'warning', message }) });

port.addEventListener('message', ({ data: request }) => {
  if (request.is === 'module') configure({ wasmModule: request.wasmModule });
  else if (request.is === 'payload') cache.put(request.id, request.content);
  else if (request.is === 'changes') for (const changes of request.changes) cache.amend(request.id, changes);
  else if (request.is === 'drop') cache.drop(request.id);
  else {
    try {
      const result = runTask(
        request.task,
        request.payloads.map((id) => cache.get(id)),
        (progress) => request.reportsProgress && send({ is: 'progress', progress }),
      );
      send({ is: 'result', result });
    } catch (error) {
      // Anything else may have left a payload half changed, so it ends the worker.
      if (!(error instanceof LanewiseError)) throw error;
      send({ is: 'error', code: error.code, message: error.message });
    }
  }
});
send({ is: 'ready', script: scriptName('parallel') });
