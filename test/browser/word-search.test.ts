import { mkdirSync, writeFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { useSite } from './stored-site.js';

// The words lie on an arc, at growing steps, so a word's nearest are the one before, the one after, and so on outwards.
const WORDS = Array.from({ length: 5200 }, (_, i) => ({ 100: '<b>toad</b>', 101: 'frog' })[i] ?? `w${i}`);

const app = useSite('examples/word-search', (root) => {
  const vectors = new Float32Array(100 * WORDS.length);
  for (const i of WORDS.keys()) {
    const angle = 1e-4 * i + 5e-8 * i * i;
    vectors.set([Math.cos(angle), Math.sin(angle)], 100 * i);
  }
  mkdirSync(`${root}/public`);
  writeFileSync(`${root}/public/words.json`, JSON.stringify(WORDS));
  writeFileSync(`${root}/public/vectors.bin`, vectors);
});

async function shown(page, word) {
  await page.getByText(`Nearest to “${word}”, from the 5,200 words`).waitFor();
  return (await page.locator('li').allTextContents()).slice(0, 3);
}

it.each([
  ['built', () => app.url],
  ['in development', () => app.site.dev()],
])('stores the words once, and searches them after a reload: %s', async (_, serve) => {
  const page = await app.open(await serve());
  expect(await shown(page, 'frog')).toEqual(['<b>toad</b>', 'w102', 'w99']);

  const requests = [];
  page.on('request', (request) => requests.push(request.url()));
  await page.reload();
  await page.fill('[name=word]', 'W5100');
  expect(await shown(page, 'w5100')).toEqual(['w5099', 'w5101', 'w5098']);
  await page.check('[name=common]');
  await expect.poll(() => shown(page, 'w5100'), { timeout: 30_000 }).toEqual(['w4999', 'w4998', 'w4997']);
  await page.fill('[name=word]', 'newt');
  await page.getByText('“newt” is not among').waitFor();
  expect(requests.length).toBeGreaterThan(1);
  expect(requests.filter((url) => /words\.json|vectors\.bin/.test(url))).toEqual([]);
});
