import ts from "typescript";
import { expect, test } from "vitest";

const ENTRIES = ["src/index.ts", "src/runtime/index.ts"];
const program = ts.createProgram(ENTRIES, { module: ts.ModuleKind.NodeNext, noLib: true, types: [] });
const checker = program.getTypeChecker();

const resolve = (symbol) => (symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol);

/** The types that a declaration names outside its bodies. */
function listNamedTypes(node, found = []) {
  if (ts.isTypeReferenceNode(node)) found.push(checker.getSymbolAtLocation(node.typeName));
  if (!ts.isBlock(node)) ts.forEachChild(node, (child) => void listNamedTypes(child, found));
  return found;
}

function isOurs({ flags, declarations = [] }) {
  const isInSource = declarations.some((declaration) => !declaration.getSourceFile().isDeclarationFile);
  return isInSource && !(flags & ts.SymbolFlags.TypeParameter);
}

// A notebook's cell exports its variables, and cannot where their type has no public name.
test.each(ENTRIES)("%s exports every type that its functions take or return", (entry) => {
  const exported = checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(entry))).map(resolve);
  const functions = exported.filter(({ valueDeclaration }) => valueDeclaration).flatMap((own) => own.declarations);
  const named = functions
    .flatMap((own) => listNamedTypes(own))
    .filter(Boolean)
    .map(resolve)
    .filter(isOurs);
  expect(named.length).toBeGreaterThan(10);
  expect(named.filter((type) => !exported.includes(type)).map(({ name }) => name)).toEqual([]);
});
