import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';

function launchOptions() {
  const candidates = process.env.PATH.split(delimiter).map((folder) => join(folder, 'chromium'));
  const executablePath = process.env.CHROMIUM ?? candidates.find(existsSync);
  if (!executablePath)
    throw new Error('Put chromium on the PATH, or set CHROMIUM to the path of a Chromium-based browser.');
  return { executablePath, args: ['--disable-gpu', '--disable-quic'] };
}

export function launchChromium() {
  return chromium.launch(launchOptions());
}

/** A browser that keeps its storage in `folder`. The pages of `launchChromium` keep theirs in memory. */
export function launchProfile(folder) {
  return chromium.launchPersistentContext(folder, launchOptions());
}
