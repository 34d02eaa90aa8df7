// The script of a stored index's worker. The build bundles it into one file that imports nothing.

import { setWarningHandler } from '../../core/warnings.js';
import { scriptName } from '../../core/worker-file.js';
import type { IndexSettings } from '../options.js';
import { storageError } from './database.js';
import { DurableIndex } from './durable-index.js';
import type { Reply, Request } from './messages.js';

let stored: DurableIndex;
let queue = Promise.resolve();

function send(reply: Reply, transfer: ArrayBufferLike[] = []): void {
  postMessage(reply, { transfer });
}

async function perform({ method, args }: Request): Promise<unknown> {
  if (method === 'open') {
    stored = new DurableIndex(...(args as [string, IndexSettings]));
    return stored.open();
  }
  if (method === 'upsert' || method === 'remove' || method === 'close')
    return Reflect.apply(stored[method], stored, args);
  const index = await stored.read();
  return method === 'size' ? index.size : Reflect.apply(index[method], index, args);
}

async function answer(request: Request): Promise<void> {
  try {
    const result = await perform(request);
    send({ is: 'result', result }, result instanceof Uint8Array ? [result.buffer] : []);
  } catch (thrown) {
    const { code, message } = storageError(stored.name, thrown);
    send({ is: 'error', code, message });
  }
  if (request.method === 'upsert' || request.method === 'remove') await stored.compact();
}

setWarningHandler((message) => send({ is: 'warning', message }));
addEventListener('message', ({ data }) => {
  queue = queue.then(() => answer(data));
});
// Replies are matched by their order, so a lost request must end the worker.
addEventListener('messageerror', () => {
  throw new Error('a message could not be read');
});
send({ is: 'ready', script: scriptName('vectors') });
