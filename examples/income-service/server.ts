// Serves the LightGBM model that train.py saves. Arguments: MODEL_FILE [PORT] [HOST]
//
//   POST /predict  { "rows": [{ "age": 39, … }] }  →  { "predictions": [{ "income": "<=50K", "probability": 0.02 }] }
//
// It has no authentication, so it listens on loopback unless HOST says otherwise.

import { readFileSync } from 'node:fs';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { type InputProblem, LanewiseError } from 'lanewise';
import { importModel } from 'lanewise/interop';

type Person = Record<string, string | number | null>;

interface Prediction {
  income: '<=50K' | '>50K';
  /** Of an income over 50K. */
  probability: number;
}

type Reply = [status: number, body: { predictions: Prediction[] } | { error: string; problems?: InputProblem[] }];

const MAX_BODY_BYTES = 2 ** 20;
const MAX_ROWS = 1000;

const [file, port = '3000', host = '127.0.0.1'] = process.argv.slice(2);
if (!file) {
  console.error('Give MODEL_FILE [PORT] [HOST]');
  process.exit(2);
}
const model = importModel(readFileSync(file));

/** Only the shape: `checkInput` judges the cells. */
function hasRows(body: unknown): body is { rows: Person[] } {
  const rows = (body as { rows?: unknown } | null)?.rows;
  return Array.isArray(rows) && rows.every((row) => row?.constructor === Object);
}

function predict(rows: Person[]): Reply {
  // A prediction alone would accept a misspelt category, and answer as if it were a new one.
  const problems = model.checkInput(rows);
  if (problems.length > 0) return [422, { error: 'The rows do not suit the model.', problems: problems.slice(0, 100) }];
  const predictions = model
    .predictProba(rows)
    .toArray()
    .map(([, probability]): Prediction => ({ income: probability > 0.5 ? '>50K' : '<=50K', probability }));
  return [200, { predictions }];
}

async function answer(request: IncomingMessage): Promise<Reply> {
  const { method, url, headers } = request;
  if (method !== 'POST' || url !== '/predict') return [404, { error: 'POST to /predict.' }];
  if (!headers['content-type']?.startsWith('application/json')) return [415, { error: 'Send application/json.' }];
  // Node reads no more of a body than its declared length.
  if (headers['content-length'] === undefined) return [411, { error: 'Send a Content-Length.' }];
  if (Number(headers['content-length']) > MAX_BODY_BYTES) return [413, { error: 'Send at most 1 MiB.' }];
  const body = await json(request).catch(() => undefined);
  if (!hasRows(body)) return [400, { error: 'Send { "rows": [...] }, with an object for each row.' }];
  return body.rows.length > MAX_ROWS ? [413, { error: `Send at most ${MAX_ROWS} rows.` }] : predict(body.rows);
}

function failure(error: unknown): Reply {
  if (error instanceof LanewiseError && error.code === 'INVALID_DATA') return [422, { error: error.message }];
  console.error(error);
  return [500, { error: 'The prediction failed.' }];
}

const server = createServer(async (request, response) => {
  const [status, body] = await answer(request).catch(failure);
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
});
server.listen(Number(port), host, () => {
  console.log(`Listening on http://${host}:${(server.address() as AddressInfo).port}`);
});
