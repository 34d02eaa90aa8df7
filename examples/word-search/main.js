import { openIndex } from 'lanewise/vectors';

const DIMENSIONS = 100;
const BATCH = 5000;

const form = document.querySelector('form');
const list = document.querySelector('ol');

function say(text) {
  document.querySelector('#status').textContent = text;
}

async function download(name) {
  const response = await fetch(name);
  if (!response.ok || response.headers.get('content-type')?.includes('html')) {
    throw new Error(`Could not download ${name}. Has "npm run words" made it?`);
  }
  return response;
}

/** Stores the last word last, so its `isLast` shows that no batch is missing, even if a tab closed half-way. */
async function fill(index) {
  say('Downloading the vectors…');
  const words = await (await download('words.json')).json();
  const vectors = new Float32Array(await (await download('vectors.bin')).arrayBuffer());
  for (let from = 0; from < words.length; from += BATCH) {
    say(`Storing the vectors: ${from} of ${words.length}…`);
    const ids = words.slice(from, from + BATCH);
    const data = vectors.subarray(from * DIMENSIONS, (from + ids.length) * DIMENSIONS);
    const metadata = ids.map((_, i) => ({ rank: from + i, isLast: from + i === words.length - 1 }));
    await index.upsert(ids, { data, rows: ids.length, cols: DIMENSIONS }, metadata);
  }
}

async function isFilled(index) {
  const found = await index.search(new Float32Array(DIMENSIONS).fill(1), 1, { where: { isLast: true } });
  return found.length > 0;
}

function itemFor({ id, distance }) {
  const item = document.createElement('li');
  item.append(id, Object.assign(document.createElement('meter'), { value: 1 - distance }));
  return item;
}

let latest = 0;

async function search(index) {
  const turn = ++latest;
  const word = form.word.value.trim().toLowerCase();
  const where = form.common.checked ? { rank: { lt: 5000 } } : {};
  const [row, size] = await Promise.all([index.get(word), index.size]);
  const hits = row ? await index.search(row.vector, 11, { where }) : [];
  if (turn !== latest) return;
  const others = hits.filter(({ id }) => id !== word).slice(0, 10);
  list.replaceChildren(...others.map(itemFor));
  const stored = `${size.toLocaleString('en')} words stored in this browser`;
  say(
    row ? `Nearest to “${word}”, from the ${stored}:` : word ? `“${word}” is not among the ${stored}.` : 'Type a word.',
  );
}

async function start() {
  const index = await openIndex({ name: 'words', dimensions: DIMENSIONS, metric: 'cosine' });
  if (!(await isFilled(index))) await fill(index);
  form.oninput = () => search(index).catch((error) => say(error.message));
  form.onsubmit = (event) => event.preventDefault();
  form.querySelector('fieldset').disabled = false;
  await search(index);
}

start().catch((error) => say(error.message));
