import { afterAll, afterEach, beforeAll, expect, it } from 'vitest';
import { launchChromium } from '../../scripts/chromium.js';
import { servePlayground } from '../../scripts/playground-site.js';

let browser = null;
let site = null;
let page = null;
let problems = [];

beforeAll(async () => {
  [browser, site] = await Promise.all([launchChromium(), servePlayground(0)]);
});

afterAll(() => Promise.all([browser?.close(), site?.stop()]));

afterEach(async () => {
  expect([problems, await page.textContent('#problem')]).toEqual([[], '']);
  await page.close();
});

async function open(width = 1000) {
  page = await browser.newPage({ viewport: { width, height: 800 } });
  problems = [];
  page.setDefaultTimeout(90_000);
  page.on('pageerror', (error) => problems.push(error.message));
  await page.goto(site.url);
  await page.waitForSelector('#shapes[aria-busy=false]');
}

async function choose(name, value) {
  await page.selectOption(`[name=${name}]`, value);
  await page.waitForSelector('#shapes[aria-busy=false]');
}

const percent = async (id) => Number.parseFloat(await page.textContent(id));

/** Of the picture's pixels within 0.02 of the ellipse's edge, and of the rest, the shares that are pale. */
function paleShares() {
  return page.evaluate(async () => {
    const image = await createImageBitmap(
      await (await fetch(document.querySelector('#predicted image').href.baseVal)).blob(),
    );
    const context = new OffscreenCanvas(image.width, image.height).getContext('2d');
    context.drawImage(image, 0, 0);
    const { data, width } = context.getImageData(0, 0, image.width, image.height);
    const counts = { edge: [0, 0], rest: [0, 0] };
    for (let i = 0; i < width * width; i++) {
      // The image is drawn upside down, so its rows go up the square.
      const [u, v] = [i % width, Math.floor(i / width)].map((place) => (place + 0.5) / width - 0.5);
      const radius = Math.hypot((u * 0.866 + v * 0.5) / 0.4, (v * 0.866 - u * 0.5) / 0.2);
      counts[Math.abs(radius - 1) < 0.05 ? 'edge' : 'rest'][Number(data[4 * i + 1] > 175)]++;
    }
    return Object.values(counts).map(([sure, pale]) => pale / (sure + pale));
  });
}

it("shows a tree overfitting 4% noise, and a forest's doubt along the boundary", async () => {
  await open();
  const tree = await percent('#accuracy');
  expect([await percent('#training-accuracy'), tree < 96, await paleShares()]).toEqual([100, true, [0, 0]]);
  await page.waitForSelector('#ts-time:has-text("×")');
  expect(await page.textContent('#wasm-time')).toMatch(/^[\d.,]+ ms$/);
  expect(await page.locator('#tree text', { hasText: /side$/ }).count()).toBe(6);
  expect(await page.textContent('#k-curve')).toMatch(/k = \d+/);

  await choose('model', 'forest');
  expect(await percent('#accuracy')).toBeGreaterThan(tree + 2);
  const [edge, rest] = await paleShares();
  expect(edge).toBeGreaterThan(5 * rest);
});

it('runs every model, and keeps up with quick changes', async () => {
  await open();
  await choose('shape', 'box');
  for (const model of ['forest', 'boosting', 'knn', 'forest']) await page.selectOption('[name=model]', model);
  for (const model of ['adaboost', 'boosting', 'knn', 'bayes', 'logistic']) {
    await choose('model', model);
    expect(await percent('#accuracy'), model).toBeGreaterThan(model === 'logistic' || model === 'bayes' ? 70 : 96);
  }
});

it("finds a drawn digit's neighbours", async () => {
  await open();
  await page.waitForSelector('#verdict:has-text("Ready")');
  await page.locator('#pad').scrollIntoViewIfNeeded();
  const { x, y } = await page.locator('#pad').boundingBox();
  await page.mouse.move(x + 70, y + 70);
  await page.mouse.down();
  for (const [across, down] of [
    [200, 70],
    [120, 240],
  ])
    await page.mouse.move(x + across, y + down, { steps: 4 });
  await page.mouse.up();
  await page.waitForSelector('#verdict:has-text("looks like 7")');
  expect(await page.textContent('#verdict')).toMatch(/took [\d.]+ ms/);
  expect(await page.locator('#neighbors li').count()).toBe(10);
});

it('works by keyboard alone, at the width of a phone', async () => {
  await open(360);
  await page.waitForSelector('#verdict:has-text("Ready")');
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await press('Tab', 'ArrowUp', 'Tab', 'Home');
  await page.waitForSelector('#shapes[aria-busy=false]');
  expect([await page.textContent('#noise-value'), (await percent('#accuracy')) > 99.5]).toEqual(['0%', true]);
  await press(...Array(5).fill('Tab'), 'Space', ...Array(10).fill('ArrowDown'));
  await page.waitForSelector('#verdict:has-text("looks like 1")');
  await press('Tab', 'Tab', 'Enter');
  await page.waitForSelector('#verdict:has-text("looks like 7")');
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(360);
});
