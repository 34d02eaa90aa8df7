import { spawnSync } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { COMMAND, commandInFolder } from './command.js';

const { folder, lanewise } = commandInFolder();
const rows = Array.from({ length: 20_000 }, (_, i) => `${i % 7},${(i % 7) + (i % 3) / 2}`);
writeFileSync(join(folder, 'in.csv'), `x,y\n${rows.join('\n')}`);
lanewise('train in.csv --target y --model tree --out m');

// Sends the signal when a part of the output is on disk, and lets the write go on much later.
writeFileSync(
  join(folder, 'interrupt.cjs'),
  `const fs = require('node:fs');
  const { writeFileSync } = fs;
  fs.writeFile = fs.writeFileSync = (file, content, done) => {
    writeFileSync(file, content.slice(0, 10));
    process.kill(process.pid, process.env.SIGNAL);
    setTimeout(done, 60_000);
  };`,
);

const PREDICT = 'predict ../in.csv --model ../m';
const TRAIN = 'train ../in.csv --target y --model knn';
const RUN = `"${process.execPath}" "${COMMAND}"`;

/** Runs in a new folder that holds `files`, and gives what it holds afterwards. */
function shell(script, files = {}) {
  const cwd = mkdtempSync(join(folder, 'run-'));
  for (const [name, text] of Object.entries(files)) writeFileSync(join(cwd, name), text);
  const { status, signal, stderr } = spawnSync('bash', ['-c', script], { cwd, encoding: 'utf8' });
  const after = readdirSync(cwd).map((name) => [name, readFileSync(join(cwd, name), 'utf8')]);
  return { status, signal, stderr, files: Object.fromEntries(after) };
}

describe.skipIf(process.platform === 'win32')('output', () => {
  it.each([
    PREDICT,
    `${PREDICT} --json`,
    `${TRAIN} --out /dev/null`,
    'summary ../in.csv --target y',
    'compare - --target y --folds 2 < small',
    '--help',
  ])('of %s that is cut short is an error', (line) => {
    const files = { out: '-'.repeat(1020), small: `x,y\n${rows.slice(0, 20).join('\n')}` };
    const { status, stderr } = shell(`ulimit -f 1; ${RUN} ${line} >> out`, files);
    expect([status, stderr]).toEqual([1, expect.stringMatching(/Standard output is incomplete: EFBIG/)]);
  });

  it('is whole through a pipe, and may be read in part', () => {
    const { status, stderr, files } = shell(
      `set -eo pipefail; ${RUN} ${PREDICT} | cat > all; ${RUN} ${PREDICT} | head -n 1 > first`,
    );
    expect([status, stderr, files.first]).toEqual([0, '', 'x,y,prediction\n']);
    expect(files.all.trim().split('\n').length).toBe(20_001);
  });

  describe.each([PREDICT, TRAIN].flatMap((line) => [{}, { out: 'old' }].map((files) => [line, files])))(
    'of %s --out, with %j there before,',
    (line, files) => {
      it('changes nothing if the write fails', () => {
        const result = shell(`ulimit -f 4; ${RUN} ${line} --out out`, files);
        expect([result.status, result.files]).toEqual([1, files]);
        expect(result.stderr).toMatch(/Cannot write out: EFBIG/);
      });

      it.each(['SIGINT', 'SIGTERM', 'SIGHUP'])('changes nothing after %s', (signal) => {
        const result = shell(
          `SIGNAL=${signal} NODE_OPTIONS='-r ../interrupt.cjs' exec ${RUN} ${line} --out out`,
          files,
        );
        expect([result.signal, result.files]).toEqual([signal, files]);
      });
    },
  );

  it('goes through a link to a file that is not there yet', () => {
    symlinkSync('later.csv', join(folder, 'link.csv'));
    lanewise('predict - --model m --out link.csv', 'x\n1');
    expect(readFileSync(join(folder, 'later.csv'), 'utf8')).toMatch(/^x,prediction\n1,/);
  });
});
