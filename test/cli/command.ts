import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll } from 'vitest';
import { ROOT } from '../support/helpers.js';

export const COMMAND = `${ROOT}/dist/cli/index.js`;

/** The built command, run in a folder that lasts for one test file. */
export function commandInFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'lanewise-'));
  afterAll(() => rmSync(folder, { recursive: true }));

  function lanewise(line, input) {
    const args = [COMMAND, ...line.split(' ').filter(Boolean)];
    const { status, stdout, stderr } = spawnSync(process.execPath, args, { cwd: folder, input, encoding: 'utf8' });
    return { status, stdout, stderr };
  }

  return { folder, lanewise, jsonOf: (line, input) => JSON.parse(lanewise(`${line} --json`, input).stdout) };
}
