import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';

export function launchChromium() {
  const candidates = process.env.PATH.split(delimiter).map((folder) => join(folder, 'chromium'));
  const executablePath = process.env.CHROMIUM ?? candidates.find(existsSync);
  if (!executablePath)
    throw new Error('Put chromium on the PATH, or set CHROMIUM to the path of a Chromium-based browser.');
  return chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] });
}
