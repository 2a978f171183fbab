// Not TypeDoc, which shows an analysis's options only as `OptionsOf<typeof X>`: their words are values, shared with --help.
import { pathToFileURL } from "node:url";
import ts from "typescript";
import type { OptionSpecs } from "../dist/base/option-specs.js";
import { type Entry, type Export, type PublicApi, readPublicApi, resolveAlias } from "./public-api.js";

interface Key {
  readonly name: string;
  readonly type: string;
  readonly meaning: string;
}

/** Their keys are no part of the promise, or are another library's. */
const OPAQUE = new Set(["Message", "Pairing", "Result", "ResultTable"]);

/** A type that has all the keys of one of these names it, and lists only the rest. The widest comes first. */
const SHARED = ["PairOptions", "ReadOptions", "TallyOptions", "FieldOptions"];

/** What only the compiler needs of a type's spelling, and the aliases that it spells out. */
const PLAINER: readonly (readonly [from: RegExp, to: string])[] = [
  [/\/\*\*.*?\*\/ |readonly |\(string & \{\}\) \| | \| undefined$/g, ""],
  [/^string \| Iterable<object> .* MappedSource$|^\(Source \| undefined\) & Source$/, "Source"],
  [/^number \| "never" \| Readonly<Record<string, Cutoff>>$/, "BySlice<Cutoff>"],
];

const isOurs = (node: ts.Node): boolean => !node.getSourceFile().isDeclarationFile;
const inOneLine = (text: string): string => text.replace(/\s+/g, " ");
const fenced = (language: string, code: string): string => `\`\`\`${language}\n${code}\n\`\`\``;
const link = (name: string): string => `[\`${name}\`](#${name.toLowerCase()})`;

function descendants(node: ts.Node): ts.Node[] {
  return [node, ...node.getChildren().flatMap(descendants)];
}

/** The descriptions of options that a type is made from, by way of `typeof` and of other aliases. */
async function loadSpecs(symbol: ts.Symbol, checker: ts.TypeChecker): Promise<OptionSpecs> {
  const specs: OptionSpecs = {};
  for (const node of (symbol.declarations ?? []).filter(ts.isTypeAliasDeclaration).flatMap(descendants)) {
    const name = ts.isTypeQueryNode(node) ? node.exprName : ts.isTypeReferenceNode(node) ? node.typeName : undefined;
    const alias = name && checker.getSymbolAtLocation(name);
    if (!alias?.name.match(/(_OPTIONS|Options)$/)) continue;
    const named = resolveAlias(alias, checker);
    const built = named.valueDeclaration?.getSourceFile().fileName.replace(/^(?:.*\/)?src\/(.*)\.ts$/, "dist/$1.js");
    const own = built ? (await import(pathToFileURL(built).href))[named.name] : await loadSpecs(named, checker);
    Object.assign(specs, { ...own, ...specs });
  }
  return specs;
}

/** An interface's key as it is written, and any other as the compiler works it out. */
function typeOfKey(key: ts.Symbol, checker: ts.TypeChecker): string {
  const [declaration] = key.declarations ?? [];
  const isAsWritten = !(key.flags & ts.SymbolFlags.Transient) && declaration && ts.isPropertySignature(declaration);
  const flags = ts.TypeFormatFlags.NoTruncation | ts.TypeFormatFlags.UseAliasDefinedOutsideCurrentScope;
  const text =
    (isAsWritten && declaration.type?.getText()) ||
    checker.typeToString(checker.getTypeOfSymbol(key), undefined, flags);
  return PLAINER.reduce((type, [from, to]) => type.replace(from, to), inOneLine(text));
}

/** The keys that every result has are left to the page on the library. */
function isListed({ declarations }: ts.Symbol): boolean {
  return declarations?.some((own) => isOurs(own) && !own.getSourceFile().fileName.endsWith("base/result.ts")) ?? true;
}

/** The keys of each form that a type may take. None, if it is no plain object. */
async function listForms({ symbol }: Export, checker: ts.TypeChecker): Promise<Key[][]> {
  const type = checker.getDeclaredTypeOfSymbol(symbol);
  const specs = await loadSpecs(symbol, checker);
  if (Object.keys(specs).length === 0 && !(symbol.flags & ts.SymbolFlags.Interface)) return [];
  const toKey = (key: ts.Symbol): Key => ({
    name: key.name + (key.flags & ts.SymbolFlags.Optional ? "?" : ""),
    type: typeOfKey(key, checker),
    meaning: specs[key.name]?.help ?? inOneLine(ts.displayPartsToString(key.getDocumentationComment(checker))),
  });
  return (type.isUnion() ? type.types : [type]).map((form) => form.getProperties().filter(isListed).map(toKey));
}

function tableOf(keys: readonly Key[]): string {
  const lines = keys.map(({ name, type, meaning }) => [`\`${name}\``, `\`${type}\``, meaning]);
  const rows = [["Key", "Type", "Meaning"], ["---", "---", "---"], ...lines];
  return rows.map((cells) => `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`).join("\n");
}

/** The first of the shared types whose keys are all among these, and the keys that are left. */
async function foldShared(keys: readonly Key[], own: Export, api: PublicApi): Promise<{ base?: string; rest: Key[] }> {
  for (const shared of SHARED.flatMap((name) => api.exports.find((other) => other.name === name) ?? [])) {
    const [theirs = []] = await listForms(shared, api.checker);
    const rest = keys.filter(({ name }) => !theirs.some((key) => key.name === name));
    if (shared !== own && rest.length + theirs.length === keys.length) return { base: shared.name, rest };
  }
  return { rest: [...keys] };
}

async function describeType(own: Export, api: PublicApi): Promise<string[]> {
  const source = own.symbol.declarations?.[0]?.getText().replace("export ", "") ?? "";
  if (OPAQUE.has(own.name)) return source.startsWith("interface") ? [fenced("ts", signaturesOf(own))] : [];
  const forms = await Promise.all((await listForms(own, api.checker)).map((keys) => foldShared(keys, own, api)));
  const bases = forms.flatMap(({ base }) => (base ? link(base) : [])).join(" or of ");
  const rest = forms[0]?.rest ?? [];
  if (!bases && rest.length === 0) return [fenced("ts", source)];
  return rest.length === 0 ? [`The keys of ${bases}.`] : [bases && `The keys of ${bases}, and:`, tableOf(rest)];
}

/** A function's signatures as a caller sees them, or a class's first line. */
function signaturesOf({ symbol: { declarations = [] } }: Export): string {
  const isOverloaded = declarations.length > 1;
  const heads = declarations.flatMap((own) => {
    if (!ts.isFunctionDeclaration(own)) return own.getText().split(" {", 1);
    return own.body && isOverloaded ? [] : own.getText().slice(0, own.body && -own.body.getWidth());
  });
  return [...new Set(heads.map((head) => head.replace(/^export (async )?|;?\s*$/g, "")))].join("\n");
}

function describeValue(own: Export, { exports }: PublicApi): string[] {
  const signatures = signaturesOf(own);
  const types = exports.filter(({ name, isValue }) => !isValue && new RegExp(`\\b${name}\\b`).test(signatures));
  return [
    fenced("ts", signatures),
    own.example ? fenced("js", own.example) : "",
    types.length ? `See ${types.map(({ name }) => link(name)).join(", ")}.` : "",
  ];
}

/** The Markdown page of all that an entry point exports. */
export async function apiReference(entry: Entry): Promise<string> {
  const api = readPublicApi(entry);
  const values = api.exports.filter(({ isValue }) => isValue);
  const parts = [
    "<!-- Written by `npm run refresh` from the doc comments in src/. Change those, and not this page. -->",
    `# API of \`${entry}\``,
    `Import each name from \`"${entry}"\`. The examples run in the checkout, on its synthetic samples, and a comment gives
the line's value to three digits. A key with \`?\` may be left out. [Library](library.md) says what all functions share.`,
    values.map(({ name }) => link(name)).join(" · "),
    "## Functions",
    ...values.flatMap((own) => [`### ${own.name}`, own.comment, ...describeValue(own, api)]),
    "## Types",
  ];
  for (const own of api.exports.filter(({ isValue }) => !isValue))
    parts.push(`### ${own.name}`, own.comment, ...(await describeType(own, api)));
  return `${parts.filter(Boolean).join("\n\n")}\n`;
}
