// A prediction service that retrains without pausing: node examples/service.js MODEL_FILE [PORT]
//
//   POST /predict  { "rows": [...] }               → { "predictions": [...], "version": 1 }
//   POST /train    { "rows": [...], "y": [...] }   → { "version": 2 }, once the new model is saved and serving
//
// It listens on loopback only, and has no authentication.

import { readFile, rename, writeFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { load } from 'lanewise';
import { createPool } from 'lanewise/parallel';

const MAX_BODY_BYTES = 2 ** 24;
const STATUS_OF = { INVALID_DATA: 400, LIMIT_EXCEEDED: 413 };

const [file, port = 3000] = process.argv.slice(2);
if (!file) {
  console.error('Usage: node examples/service.js MODEL_FILE [PORT]');
  process.exit(2);
}

const pool = createPool();
let model = load(await readFile(file));
let version = 1;
let isTraining = false;

function refusal(status, message) {
  return Object.assign(new Error(message), { status });
}

const ROUTES = {
  // A few rows take microseconds, which is less than a message to a worker.
  '/predict': ({ rows }) => ({ predictions: Array.from(model.predict(rows)), version }),

  async '/train'({ rows, y }, signal) {
    if (isTraining) throw refusal(409, 'A model is already being trained.');
    isTraining = true;
    try {
      const next = await pool.fit(model, rows, y, { signal });
      await writeFile(`${file}.new`, next.save());
      await rename(`${file}.new`, file);
      model = next;
      return { version: ++version };
    } finally {
      isTraining = false;
    }
  },
};

async function answer(request, signal) {
  if (request.method !== 'POST' || !Object.hasOwn(ROUTES, request.url))
    throw refusal(404, 'POST to /predict or /train.');
  // A web page cannot send this type to another origin without leave.
  if (!request.headers['content-type']?.startsWith('application/json')) throw refusal(415, 'Send application/json.');
  if (!(Number(request.headers['content-length']) <= MAX_BODY_BYTES))
    throw refusal(413, 'Send a length of up to 16 MiB.');
  return ROUTES[request.url](JSON.parse(await text(request)) ?? {}, signal);
}

const server = createServer(async (request, response) => {
  const hangUp = new AbortController();
  response.on('close', () => hangUp.abort());
  const reply = (status, body) =>
    response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
  try {
    reply(200, await answer(request, hangUp.signal));
  } catch (error) {
    reply(error.status ?? STATUS_OF[error.code] ?? (error instanceof SyntaxError ? 400 : 500), {
      error: error.message,
    });
  }
});
server.listen(Number(port), '127.0.0.1', () => console.log(`Listening on http://127.0.0.1:${server.address().port}`));
