// released/ is a program written against version 0.1.0, and released/surface.txt lists that version's exports and
// their members. Neither is ever edited: a failure here is a break for the package's users.

import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import ts from 'typescript';
import { expect, it } from 'vitest';
import { ROOT } from '../support/helpers.js';
import { compile, problemsOf } from '../support/public-types.js';

const SOURCE = ts.sys.resolvePath(`${ROOT}/test/package/released`);
const OUTPUT = `${ROOT}/build/released`;
const { program, checker, names } = compile([`${SOURCE}/main.ts`], {
  rootDir: SOURCE,
  outDir: OUTPUT,
  noUnusedLocals: true,
});

/** The names that the program imports, and the members that it reads or writes, spelt as in surface.txt. */
function usedNames() {
  const used = new Set();
  const addMember = (owner, member) => {
    if (!owner) return;
    for (const type of [owner, owner.getNonNullableType(), ...(owner.isUnionOrIntersection() ? owner.types : [])]) {
      const name = names.get(type.aliasSymbol) ?? names.get(type.symbol);
      used.add(`${name}${type.getProperty('prototype') ? '.' : '#'}${member}`);
    }
  };
  const visit = (node) => {
    if (ts.isImportSpecifier(node)) used.add(`${node.parent.parent.parent.moduleSpecifier.text} ${node.name.text}`);
    if (ts.isPropertyAccessExpression(node)) addMember(checker.getTypeAtLocation(node.expression), node.name.text);
    if (ts.isNewExpression(node)) addMember(checker.getTypeAtLocation(node.expression), 'constructor');
    if (ts.isObjectLiteralExpression(node))
      for (const { name } of node.properties) addMember(checker.getContextualType(node), name?.text);
    ts.forEachChild(node, visit);
  };
  for (const file of program.getSourceFiles()) if (file.fileName.startsWith(SOURCE)) visit(file);
  return used;
}

it('compiles a program written against the first release', () => {
  expect(problemsOf(program)).toEqual([]);
});

it('runs that program against the built package', () => {
  expect(program.emit().emitSkipped).toBe(false);
  expect(() =>
    execFileSync(process.execPath, [`${OUTPUT}/main.js`], { stdio: 'pipe', timeout: 100_000 }),
  ).not.toThrow();
});

it('uses every export of that release, and every member of each', () => {
  const used = usedNames();
  const released = readFileSync(`${SOURCE}/surface.txt`, 'utf8').trim().split(/\r?\n/);
  expect(released.filter((name) => !used.has(name))).toEqual([]);
});
