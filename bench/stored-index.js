// Stores 50,000 × 384 vectors with openIndex, reloads and searches, and prints the main thread's long tasks in each
// phase: node bench/stored-index.js

import { launchProfile } from '../scripts/chromium.js';
import { createSite } from '../scripts/vite-site.js';

const PHASES = {
  async 'Make and store 50,000 rows, 1,000 a call'() {
    globalThis.index = await openIndex({ name: 'bench', dimensions: 384 });
    for (let from = 0; from < 50_000; from += 1000) await put(index, from, 1000);
  },
  async 'Open after a reload'() {
    globalThis.index = await openIndex({ name: 'bench', dimensions: 384 });
  },
  async 'The first search'() {
    await index.search(embeddings(50_000, 1, 384), 10);
  },
  async '200 exact searches'() {
    for (const row of range(51_000, 200)) await index.search(embeddings(row, 1, 384), 10);
  },
  async '200 at recall 0.95'() {
    for (const row of range(52_000, 200)) await index.search(embeddings(row, 1, 384), 10, { recall: 0.95 });
  },
  async '200 with a filter'() {
    for (const row of range(53_000, 200)) await index.search(embeddings(row, 1, 384), 10, { where: { group: 3 } });
  },
  async '200 calls of has'() {
    for (const row of range(0, 200)) await index.has(row);
  },
  async '200 writes of one row'() {
    for (const row of range(54_000, 200)) await put(index, row, 1);
  },
  // Shows that a long task would be seen.
  async 'Control: block the page for 80 ms'() {
    for (const start = performance.now(); performance.now() - start < 80; );
  },
};

function watchLongTasks() {
  const durations = [];
  const observer = new PerformanceObserver((list) =>
    durations.push(...list.getEntries().map(({ duration }) => duration)),
  );
  observer.observe({ type: 'longtask' });
  const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
  globalThis.measure = async (phase) => {
    // The driver's own task is not reported, so the work starts in one of the page's.
    await pause(0);
    const start = performance.now();
    await phase();
    const ms = Math.round(performance.now() - start);
    await pause(200);
    const tasks = durations.splice(0);
    return { ms, 'tasks over 50 ms': tasks.length, 'longest, ms': Math.max(0, ...tasks) };
  };
}

const site = createSite('test/browser/stored-app');
await site.build();
const browser = await launchProfile(site.profile);
try {
  const page = await browser.newPage();
  await page.addInitScript(watchLongTasks);
  await page.goto(await site.preview());
  const results = {};
  for (const [name, phase] of Object.entries(PHASES)) {
    if (name.includes('reload')) await page.reload();
    results[name] = await page.evaluate(`measure(Object.values({ ${phase} })[0])`);
  }
  console.table(results);
} finally {
  await browser.close();
  await site.remove();
}
