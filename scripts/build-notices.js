// Gathers the licences of the packages that esbuild has bundled, and the notices in their source comments. Those
// comments are the only place where a port, such as stdlib's of a Boost or Cephes function, names its authors.

import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseSync } from 'vite';

/** Not in a metafile, because asc and not esbuild puts its standard library into the kernels. */
const COMPILER = 'node_modules/assemblyscript';
/** Published from the compiler's repository, under its licence but without the file. */
const LOADER = 'node_modules/@assemblyscript/loader';
const PACKAGE_FOLDER = /^.*node_modules\/(@[^/]+\/)?[^/]+/;
const LEGAL_FILE = /^(licen[cs]e|copying|notice|third.?party)/i;
const LEGAL_COMMENT = /copyright|©|\(c\) \d{4}|licen[cs]e|public domain/i;
const RULE = '='.repeat(80);

function legalFiles(folder) {
  const texts = readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isFile() && LEGAL_FILE.test(entry.name))
    .map(({ name }) => readFileSync(join(folder, name), 'utf8'));
  if (texts.length === 0) throw new Error(`${folder} is bundled, but has no licence file to ship with it.`);
  return texts;
}

/** A run of line comments counts as one. */
function legalComments(file) {
  if (!/\.[cm]?[jt]sx?$/.test(file)) return [];
  const source = readFileSync(file, 'utf8');
  const texts = [];
  let previous;
  for (const comment of parseSync(file, source).comments) {
    const isRun = comment.type === 'Line' && previous?.type === 'Line';
    if (isRun && source.slice(previous.end, comment.start).trim() === '')
      texts.push(`${texts.pop()}\n${comment.value}`);
    else texts.push(comment.value);
    previous = comment;
  }
  return texts.filter((text) => LEGAL_COMMENT.test(text)).map((text) => text.replace(/^[ \t]*\* ?/gm, ''));
}

/** One document, with each distinct text once, under the packages that it covers. */
export function thirdPartyNotices(metafiles) {
  const packagesOf = new Map();
  const add = (folder, texts) => {
    const { name, version } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
    for (const text of texts.map((own) => own.trim())) {
      packagesOf.set(text, (packagesOf.get(text) ?? new Set()).add(`${name} ${version}`));
    }
  };

  const files = metafiles
    .flatMap(({ inputs }) => Object.keys(inputs))
    .filter((file) => PACKAGE_FOLDER.test(file) && !file.startsWith('(disabled)'))
    .sort();
  const folderOf = (file) => file.match(PACKAGE_FOLDER)[0];
  for (const folder of new Set([COMPILER, ...files.map(folderOf)]))
    add(folder, legalFiles(folder === LOADER ? COMPILER : folder));
  for (const file of new Set(files)) add(folderOf(file), legalComments(file));

  const sections = Array.from(packagesOf, ([text, packages]) => [RULE, ...packages, RULE, '', text, ''].join('\n'));
  return [
    'Lanewise includes the work of others. Each text below follows the packages that it covers.\n',
    "AssemblyScript's loader is modified: its helpers for managed objects are left out.\n",
    ...sections,
  ].join('\n');
}
