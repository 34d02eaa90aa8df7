// Released names and signatures may be added to, but never changed or taken away. public-types.txt records them;
// after an addition, update it with `npx vitest run public-types -u` and read the diff.

import { readFileSync } from 'node:fs';
import ts from 'typescript';
import { expect, it } from 'vitest';
import { ROOT } from '../support/helpers.js';

const OPTIONS = {
  strict: true,
  noEmit: true,
  target: ts.ScriptTarget.ES2022,
  module: ts.ModuleKind.NodeNext,
  lib: ['lib.es2022.d.ts'],
  types: [],
};

const entries = Object.entries(JSON.parse(readFileSync(`${ROOT}/package.json`, 'utf8')).exports)
  .filter(([, { types }]) => types)
  .map(([name, { types }]) => ({ name: `lanewise${name.slice(1)}`, file: ts.sys.resolvePath(`${ROOT}/${types}`) }));
const program = ts.createProgram([...entries.map(({ file }) => file), `${ROOT}/test/package/usage.ts`], OPTIONS);
const checker = program.getTypeChecker();

const resolve = (symbol) => (symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol);

function isOurTopLevel(declaration) {
  const statement = ts.isVariableDeclaration(declaration) ? declaration.parent.parent : declaration;
  return (
    ts.isSourceFile(statement.parent ?? statement) && declaration.getSourceFile().fileName.includes('/dist/types/')
  );
}

/** The declarations of `symbols`, and of every type of ours that they mention. */
function reachable(symbols) {
  const found = new Set(symbols.flatMap((symbol) => resolve(symbol).declarations));
  const visit = (node) => {
    const symbol = ts.isIdentifier(node) && checker.getSymbolAtLocation(node);
    for (const declaration of (symbol && resolve(symbol).declarations) || []) {
      if (isOurTopLevel(declaration)) found.add(declaration);
    }
    ts.forEachChild(node, visit);
  };
  for (const declaration of found) visit(declaration);
  return Array.from(found);
}

it('matches the snapshot of the public types', async () => {
  const exported = entries.map(({ file }) =>
    checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(file))),
  );
  const lists = entries.map(({ name }, i) => [`// ${name}`, ...exported[i].map((s) => s.name).sort()].join('\n'));
  const printer = ts.createPrinter({ removeComments: true });
  const declarations = reachable(exported.flat())
    .sort((a, b) => (a.name.text < b.name.text ? -1 : 1))
    .map((node) => printer.printNode(ts.EmitHint.Unspecified, node, node.getSourceFile()))
    .map((text) => text.replace(/^ +private .*\n/gm, '').replace(/^(export )?(declare )?/, ''));
  await expect(`${[...lists, ...declarations].join('\n\n')}\n`).toMatchFileSnapshot('public-types.txt');
});

it.each(entries)('has a type for every value that $name exports, and no other', async ({ name, file }) => {
  const typed = checker
    .getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(file)))
    .filter((symbol) => resolve(symbol).flags & ts.SymbolFlags.Value)
    .filter((symbol) => !symbol.declarations.some(ts.isTypeOnlyExportDeclaration));
  const values = await import(`${ROOT}/dist${name.slice('lanewise'.length)}/index.js`);
  expect(Object.keys(values).sort()).toEqual(typed.map((symbol) => symbol.name).sort());
});

it('type-checks a strict program that has neither DOM nor Node types', () => {
  const problems = ts.getPreEmitDiagnostics(program).map(({ file, start, messageText }) => {
    const line = file?.getLineAndCharacterOfPosition(start).line;
    return `${file?.fileName}:${line + 1} ${ts.flattenDiagnosticMessageText(messageText, ' ')}`;
  });
  expect(problems).toEqual([]);
});
