import ts from "typescript";

/** One name that the package exports. */
export interface Export {
  readonly name: string;
  readonly symbol: ts.Symbol;
  /** A function or a class, as against a type. */
  readonly isValue: boolean;
  /** The doc comment's text. Of a function with several signatures, the first one's. */
  readonly comment: string;
  readonly example: string | undefined;
}

export interface PublicApi {
  readonly checker: ts.TypeChecker;
  readonly exports: readonly Export[];
}

export const ENTRIES = { recut: "src/index.ts", "recut/runtime": "src/runtime/index.ts" } as const;
export type Entry = keyof typeof ENTRIES;

/** Each entry has a program of its own, since the order in which a union prints depends on what was checked before. */
function createProgram(entry: Entry): ts.Program {
  const { config } = ts.readConfigFile("tsconfig.json", ts.sys.readFile);
  return ts.createProgram([ENTRIES[entry]], ts.parseJsonConfigFileContent(config, ts.sys, ".").options);
}

export function resolveAlias(symbol: ts.Symbol, checker: ts.TypeChecker): ts.Symbol {
  return symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
}

function readDoc({ declarations = [] }: ts.Symbol): Pick<Export, "comment" | "example"> {
  const doc = declarations.flatMap((declaration) => ts.getJSDocCommentsAndTags(declaration)).find(ts.isJSDoc);
  const example = doc?.tags?.find(({ tagName }) => tagName.text === "example");
  return { comment: ts.getTextOfJSDocComment(doc?.comment) ?? "", example: ts.getTextOfJSDocComment(example?.comment) };
}

/** What an entry point exports, in the order of the alphabet, as the compiler sees it. */
export function readPublicApi(entry: Entry): PublicApi {
  const program = createProgram(entry);
  const checker = program.getTypeChecker();
  const file = program.getSourceFile(ENTRIES[entry]);
  const module = file && checker.getSymbolAtLocation(file);
  if (!module) throw new Error(`${ENTRIES[entry]} is not there. Run this from the top of the checkout.`);
  const exports = checker.getExportsOfModule(module).map((alias): Export => {
    const symbol = resolveAlias(alias, checker);
    return { name: alias.name, symbol, isValue: symbol.valueDeclaration !== undefined, ...readDoc(symbol) };
  });
  return { checker, exports: exports.sort((a, b) => a.name.localeCompare(b.name, "en")) };
}
