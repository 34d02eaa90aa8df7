import { afterAll, afterEach, beforeAll, expect } from 'vitest';
import { launchProfile } from '../../scripts/chromium.js';
import { createSite } from '../../scripts/vite-site.js';

/** Builds an app for a file's tests, and gives them a browser that stores on disk. No page may raise an error. */
export function useSite(source, prepare = () => {}) {
  const problems = [];
  const shared = {
    async open(url = shared.url) {
      const page = await shared.browser.newPage();
      page.setDefaultTimeout(90_000);
      page.on('pageerror', (error) => problems.push(error.message));
      await page.goto(url);
      return page;
    },
    async restart() {
      await shared.browser?.close();
      shared.browser = await launchProfile(shared.site.profile);
    },
  };
  beforeAll(async () => {
    shared.site = createSite(source);
    prepare(shared.site.root);
    await Promise.all([shared.site.build(), shared.restart()]);
    shared.url = await shared.site.preview();
  });
  afterEach(async () => {
    for (const page of shared.browser.pages().slice(1)) await page.close();
    expect(problems.splice(0)).toEqual([]);
  });
  afterAll(async () => {
    await shared.browser?.close();
    await shared.site?.remove();
  });
  return shared;
}
