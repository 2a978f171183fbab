import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { nameFlag } from "../src/base/flags.js";
import * as COMMANDS from "../src/results/commands.js";

const read = (path) => readFileSync(path, "utf8");
const FOLDERS = [...read("docs/reference/architecture.md").matchAll(/^\| `([\w/*]+)\/`/gm)].map(([, name]) => name);
/** The commands' folders are one layer. */
const folderOf = (path) => dirname(path).replace(/commands\/\w+$/, "commands/*");
const files = readdirSync("src", { recursive: true }).filter((path) => /\.c?ts$/.test(path));

/** Each file's imports, types and dynamic ones included. */
const imports = new Map(
  files.map((path) => [
    path,
    [...read(join("src", path)).matchAll(/(?:from |import\()"(\.[^"]+)\.js"/g)].map(([, to]) =>
      join(dirname(path), `${to}.ts`),
    ),
  ]),
);

function importsWhere(isWrong) {
  return [...imports].flatMap(([from, all]) =>
    all.filter((to) => isWrong(from, to)).map((to) => `${from} imports ${to}`),
  );
}

test("the architecture lists every folder", () => {
  const folders = files.map(folderOf).filter((folder) => folder !== ".");
  expect([...new Set(folders)].sort()).toEqual(FOLDERS.toSorted());
});

test("a folder imports only from those above it", () => {
  const rank = (path) => FOLDERS.indexOf(folderOf(path));
  expect(importsWhere((from, to) => from !== "index.ts" && rank(to) > rank(from))).toEqual([]);
});

test("the two products never import each other", () => {
  expect(importsWhere((from, to) => from.startsWith("agents/") && to.startsWith("grading/"))).toEqual([]);
});

test("no file imports itself in a circle", () => {
  const settled = new Set();
  function visit(path, trail) {
    expect(trail, `${[...trail, path].join(" imports ")}`).not.toContain(path);
    if (!settled.has(path)) for (const next of imports.get(path)) visit(next, [...trail, path]);
    settled.add(path);
  }
  for (const path of files) visit(path, []);
});

test("the generic readers name no harness, and the library no flag of ours", () => {
  const code = (path) => read(join("src", path)).replace(/^\s*(\/\/|\/?\*).*$/gm, "");
  expect(
    files.filter((path) => path.startsWith("io/") && /inspect|promptfoo|lm-eval|openai/i.test(code(path))),
  ).toEqual([]);
  const declared = Object.values(COMMANDS).flatMap(({ options }) => Object.keys(options).map(nameFlag));
  expect(declared).toContain("--sandbox");
  const flags = new RegExp(`(${declared.join("|")})(?![\\w-]|=%)`);
  // A whole command line to type may hold flags.
  const prose = (path) => code(path).replace(/\brecut (register|study) [^`]*`/g, "");
  const speaksOfFlags = (path) => path.startsWith("cli/") || path.endsWith("/command.ts");
  expect(files.filter((path) => !speaksOfFlags(path) && flags.test(prose(path)))).toEqual([]);
});

test("a view takes its warnings from warningsOf, which words their options and hides folders", () => {
  const views = files.filter((path) => /commands\/\w+\/view\.ts$/.test(path));
  const takesThemRaw = (path) =>
    /result\.warnings|warnings(: \w+)? \}(: \w+Result| = result)/.test(read(join("src", path)));
  expect(views.filter(takesThemRaw)).toEqual([]);
});

test("tests mirror the sources", () => {
  const tested = readdirSync("test", { recursive: true }).filter((path) => path.endsWith(".test.ts"));
  expect(tested.map(folderOf).filter((folder) => folder !== "." && !FOLDERS.includes(folder))).toEqual([]);
});
