// Describes the built package as a program sees it. Only exported names appear: any other type is spelt out, so
// that base classes, private aliases and files can change without changing the description.

import { readFileSync } from 'node:fs';
import ts from 'typescript';
import { ROOT } from './helpers.js';

const OPTIONS = {
  strict: true,
  noImplicitOverride: true,
  target: ts.ScriptTarget.ES2022,
  module: ts.ModuleKind.NodeNext,
  lib: ['lib.es2022.d.ts'],
  types: [],
};

export const ENTRIES = Object.entries(JSON.parse(readFileSync(`${ROOT}/package.json`, 'utf8')).exports)
  .filter(([, { types }]) => types)
  .map(([path, { types, default: script }]) => ({
    name: `lanewise${path.slice(1)}`,
    types: ts.sys.resolvePath(`${ROOT}/${types}`),
    script: `${ROOT}/${script}`,
  }));

/** Compiles `files` with the built types, strictly, and with neither DOM nor Node types. */
export function compile(files, options = {}) {
  const program = ts.createProgram([...ENTRIES.map(({ types }) => types), ...files], { ...OPTIONS, ...options });
  const checker = program.getTypeChecker();
  const exported = ENTRIES.flatMap((entry) =>
    checker
      .getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(entry.types)))
      .map((alias) => {
        const symbol = alias.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(alias) : alias;
        const isValue = symbol.flags & ts.SymbolFlags.Value && !alias.declarations.some(ts.isTypeOnlyExportDeclaration);
        return { entry: entry.name, name: alias.name, symbol, isValue };
      })
      .sort((a, b) => (a.name < b.name ? -1 : 1)),
  );
  return { program, checker, exported, names: new Map(exported.map(({ symbol, name }) => [symbol, name])) };
}

export function problemsOf(program) {
  return ts.getPreEmitDiagnostics(program).map(({ file, start, messageText }) => {
    const line = file?.getLineAndCharacterOfPosition(start).line;
    return `${file?.fileName}:${line + 1} ${ts.flattenDiagnosticMessageText(messageText, ' ')}`;
  });
}

/** One line for each export, and one for each of its members. */
export function describeExports({ program, checker, exported, names }) {
  const isStandard = (symbol) =>
    symbol?.declarations?.some((node) => program.isSourceFileDefaultLibrary(node.getSourceFile()));
  const modifiersOf = (symbol) => (symbol.valueDeclaration ? ts.getCombinedModifierFlags(symbol.valueDeclaration) : 0);
  const angled = (items) => (items?.length && items[0] !== 'ArrayBufferLike' ? `<${items.join(', ')}>` : '');
  /** The unnamed types being spelt out, and the arguments of the private aliases among them. */
  const open = [];
  let bound = new Map();

  function typeParameters(list) {
    return angled(
      list?.map((parameter) => {
        const {
          constraint,
          default: fallback,
          modifiers,
        } = parameter.symbol.declarations.find(ts.isTypeParameterDeclaration);
        const isConst = modifiers?.some(({ kind }) => kind === ts.SyntaxKind.ConstKeyword);
        const limit = constraint ? ` extends ${spell(parameter.getConstraint())}` : '';
        return `${isConst ? 'const ' : ''}${parameter.symbol.name}${limit}${fallback ? ` = ${spell(parameter.getDefault())}` : ''}`;
      }),
    );
  }

  function signature(call) {
    const parameters = [call.thisParameter ?? [], call.parameters].flat().map((parameter) => {
      const node = parameter.valueDeclaration;
      const name = `${node.dotDotDotToken ? '...' : ''}${parameter.name}${node.questionToken ? '?' : ''}`;
      return `${name}: ${spell(checker.getTypeOfSymbol(parameter), node.questionToken)}`;
    });
    return `${typeParameters(call.typeParameters)}(${parameters.join(', ')}): ${spell(call.getReturnType())}`;
  }

  function member(symbol) {
    const type = checker.getTypeOfSymbol(symbol);
    const isOptional = symbol.flags & ts.SymbolFlags.Optional;
    const name = `${symbol.name}${isOptional ? '?' : ''}`;
    if (symbol.flags & ts.SymbolFlags.Method)
      return type
        .getNonNullableType()
        .getCallSignatures()
        .map((call) => name + signature(call));
    const isGetter = (symbol.flags & ts.SymbolFlags.Accessor) === ts.SymbolFlags.GetAccessor;
    const isReadonly = isGetter || modifiersOf(symbol) & ts.ModifierFlags.Readonly;
    return `${isReadonly ? 'readonly ' : ''}${name}: ${spell(type, isOptional)}`;
  }

  function properties(type) {
    return checker
      .getPropertiesOfType(type)
      .filter((symbol) => !(modifiersOf(symbol) & ts.ModifierFlags.NonPublicAccessibilityModifier))
      .filter((symbol) => !symbol.name.startsWith('#') && symbol.name !== 'prototype')
      .filter(
        (symbol) =>
          !(
            type.isClass() &&
            symbol.declarations.every((node) => program.isSourceFileDefaultLibrary(node.getSourceFile()))
          ),
      )
      .toSorted((a, b) => (a.name < b.name ? -1 : 1))
      .flatMap(member);
  }

  function members(type) {
    return [
      ...type.getCallSignatures().map(signature),
      ...type.getConstructSignatures().map((call) => `new ${signature(call)}`),
      ...checker.getIndexInfosOfType(type).map((index) => `[key: ${spell(index.keyType)}]: ${spell(index.type)}`),
      ...properties(type),
    ];
  }

  function union(type, dropsUndefined) {
    // A union's own list has lost the names of the unions that it was made from; its origin keeps them.
    const parts = (type.origin?.isUnion() ? type.origin : type).types.flatMap((part) =>
      part.isUnion() && !names.has(part.aliasSymbol) ? union(part) : spell(part),
    );
    const isBoolean = (part) => ['true', 'false'].includes(part) && parts.includes('true') && parts.includes('false');
    return [...new Set(parts.map((part) => (isBoolean(part) ? 'boolean' : part)))]
      .filter((part) => !(dropsUndefined && part === 'undefined'))
      .sort();
  }

  function conditional(type) {
    if (open.includes(type.root))
      return `itself${angled(type.aliasTypeArguments?.map((own) => checker.typeToString(own)))}`;
    const outer = bound;
    const declared = type.aliasSymbol && checker.getDeclaredTypeOfSymbol(type.aliasSymbol).aliasTypeArguments;
    if (declared) bound = new Map([...outer, ...declared.map((own, i) => [own, spell(type.aliasTypeArguments[i])])]);
    else bound = new Map([...outer, [type.root.checkType, spell(type.checkType)]]);
    open.push(type.root);
    const { checkType, extendsType, trueType, falseType } = type.root.node;
    const [a, b, c, d] = [checkType, extendsType, trueType, falseType].map((node) =>
      spell(checker.getTypeFromTypeNode(node)),
    );
    open.pop();
    bound = outer;
    return `(${a} extends ${b} ? ${c} : ${d})`;
  }

  function structure(type, dropsUndefined) {
    if (type.isUnion()) return union(type, dropsUndefined).join(' | ');
    if (type.isIntersection())
      return `(${type.types
        .map((part) => spell(part))
        .sort()
        .join(' & ')})`;
    if (type.flags & ts.TypeFlags.Conditional) return conditional(type);
    if (type.flags & ts.TypeFlags.Substitution) return spell(type.baseType);
    if (type.flags & ts.TypeFlags.IndexedAccess) return `${spell(type.objectType)}[${spell(type.indexType)}]`;
    if (!(type.flags & ts.TypeFlags.Object)) return bound.get(type) ?? checker.typeToString(type);
    const typeArguments = type.objectFlags & ts.ObjectFlags.Reference ? checker.getTypeArguments(type) : [];
    if (checker.isTupleType(type)) {
      const isRest = (i) => type.target.elementFlags[i] & ts.ElementFlags.Variable;
      const items = type.target.elementFlags.map((_, i) => `${isRest(i) ? '...' : ''}${spell(typeArguments[i])}`);
      return `${type.target.readonly ? 'readonly ' : ''}[${items.join(', ')}]`;
    }
    if (
      type.symbol.flags & (ts.SymbolFlags.Class | ts.SymbolFlags.Interface) &&
      (names.has(type.symbol) || isStandard(type.symbol))
    ) {
      const own = typeArguments.slice(0, type.target?.typeParameters?.length ?? 0);
      return (names.get(type.symbol) ?? type.symbol.name) + angled(own.map((argument) => spell(argument)));
    }
    if (open.includes(type)) return 'this';
    open.push(type);
    const text = `{ ${members(type).join('; ')} }`;
    open.pop();
    return text;
  }

  function spell(type, dropsUndefined = false) {
    const alias = type.aliasSymbol;
    if (!(names.has(alias) || isStandard(alias))) return structure(type, dropsUndefined);
    return (names.get(alias) ?? alias.name) + angled(type.aliasTypeArguments?.map((argument) => spell(argument)));
  }

  function describe({ entry, name, symbol, isValue }) {
    const lines = [];
    if (symbol.flags & ts.SymbolFlags.Type) {
      const type = checker.getDeclaredTypeOfSymbol(symbol);
      const parameters = symbol.declarations[0].typeParameters?.map((node) => checker.getTypeAtLocation(node));
      const head = `${isValue ? 'class' : 'type'} ${name}${typeParameters(parameters)}`;
      const isObject = type.flags & ts.TypeFlags.Object && !checker.isArrayLikeType(type);
      lines.push(`${entry}: ${head}${isObject ? '' : ` = ${structure(type)}`}`);
      if (isObject) lines.push(...members(type).map((text) => `  ${name}: ${text}`));
    }
    if (!isValue) return lines;
    const value = checker.getTypeOfSymbol(symbol);
    if (symbol.flags & ts.SymbolFlags.Function)
      return value.getCallSignatures().map((call) => `${entry}: function ${name}${signature(call)}`);
    if (!(symbol.flags & ts.SymbolFlags.Class)) return [...lines, `${entry}: const ${name}: ${spell(value)}`];
    return [...lines, ...members(value).map((text) => `  ${name}: static ${text}`)];
  }

  return exported.flatMap(describe);
}
