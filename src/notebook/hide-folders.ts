// An export is forwarded, so like a report it shows only as much of a path as tells the inputs apart.

import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { Node } from "typescript";
import { pathFrom } from "../grading/bar/yaml-text.js";
import { escapeHtml } from "../report/html-text.js";
import { hideFolders } from "../report/method.js";
import { loadTypeScript } from "./kernel.js";
import { joinLines, type Notebook, type Output } from "./notebook.js";

/** A folder's name and what it holds. Less, such as `/` or `../`, is as likely to be other text. */
const NAMES_A_FOLDER = /[^./\\][/\\]+[^/\\]/;

function listQuotedTexts({ cells }: Notebook): string[] {
  const ts = loadTypeScript();
  const texts: string[] = [];
  function visit(node: Node): void {
    if (ts.isStringLiteralLike(node) || ts.isTemplateHead(node)) texts.push(node.text);
    ts.forEachChild(node, visit);
  }
  for (const { cell_type, source } of cells)
    if (cell_type === "code") visit(ts.createSourceFile("cell.ts", joinLines(source), ts.ScriptTarget.Latest));
  return texts;
}

/** How a path reads in code, in HTML and as it is. */
const SPELLINGS = [(path: string): string => JSON.stringify(path).slice(1, -1), escapeHtml, String];

/**
 * Shortens, in any text, the paths that a notebook's code names and the folder that it ran in. One inside the working
 * folder is given from there.
 */
export function buildFolderHider(notebook: Notebook, folder: string): (text: string) => string {
  const quoted = listQuotedTexts(notebook).map((text) => text.replace(/[/\\]+$/, ""));
  const named = quoted.filter((text) => NAMES_A_FOLDER.test(text) && existsSync(resolve(folder, text)));
  const fromHere = named.map((path) => pathFrom(".", resolve(folder, path)) || ".");
  // A folder above the working one has no name from here.
  const shortened = hideFolders(fromHere.map((path) => (path.endsWith("..") ? resolve(path) : path)));
  const shown = new Map([folder, "."].map((own) => [resolve(own), "."]));
  for (const [at, path] of named.entries())
    for (const form of [path, resolve(folder, path)]) shown.set(form, shortened[at] as string);
  const spelt = new Map(
    [...shown]
      .filter(([path]) => NAMES_A_FOLDER.test(path))
      .flatMap(([path, short]) => SPELLINGS.map((spell) => [spell(path), spell(short)] as const)),
  );
  if (spelt.size === 0) return String;
  const longestFirst = [...spelt.keys()].sort((a, b) => b.length - a.length);
  const choices = longestFirst.map((path) => path.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&")).join("|");
  const wholePath = new RegExp(`(?<![\\w.-]|[\\w.]/)(?:${choices})(?![\\w-])`, "g");
  return (text) => text.replace(wholePath, (path) => spelt.get(path) as string);
}

/** Changes the code and the outputs. The prose is its author's, and a picture is no text. */
export function rewriteTexts(notebook: Notebook, change: (text: string) => string): Notebook {
  function rewrite(output: Output): Output {
    if (output.output_type === "stream") return { ...output, text: change(joinLines(output.text)) };
    const texts = Object.entries(output.data ?? {}).filter(([type]) => /^text\/|svg/.test(type));
    const changed = texts.map(([type, lines]) => [type, change(joinLines(lines))]);
    return { ...output, data: { ...output.data, ...Object.fromEntries(changed) } };
  }
  const cells = notebook.cells.map((cell) =>
    cell.cell_type === "code"
      ? { ...cell, source: change(joinLines(cell.source)), outputs: (cell.outputs ?? []).map(rewrite) }
      : cell,
  );
  return { ...notebook, cells };
}
