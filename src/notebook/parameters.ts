import { existsSync } from "node:fs";
import { isAbsolute, relative, resolve, sep } from "node:path";
import JSON5 from "json5";
import type * as TypeScript from "typescript";
import { InputError } from "../base/input-error.js";
import { option, say } from "../base/message.js";
import { list, quote, shorten, suggest } from "../base/words.js";
import { hideFolders } from "../report/method.js";
import { requireAsTslab } from "./kernel.js";
import { hasTag, joinLines, type Notebook, splitLines } from "./notebook.js";

interface Parameter {
  readonly name: string;
  readonly start: number;
  readonly end: number;
  /** Its present value, where that is text. */
  readonly text: string | undefined;
}

function parametersIn(source: string): Parameter[] {
  const ts = requireAsTslab()("@tslab/typescript-for-tslab") as typeof TypeScript;
  const file = ts.createSourceFile("inputs.ts", source, ts.ScriptTarget.Latest, true);
  return file.statements
    .flatMap((statement) => (ts.isVariableStatement(statement) ? [...statement.declarationList.declarations] : []))
    .flatMap(({ name, initializer }) =>
      initializer && ts.isIdentifier(name)
        ? {
            name: name.text,
            start: initializer.getStart(),
            end: initializer.end,
            text: ts.isStringLiteralLike(initializer) ? initializer.text : undefined,
          }
        : [],
    );
}

function isPath({ text }: Parameter, given: string, folder: string): boolean {
  if (given === "" || given === "null") return false;
  return text ? existsSync(resolve(folder, text)) : /[./\\]/.test(given) && existsSync(given);
}

/** A path is the user's, while the kernel works in the notebook's folder. */
function rebase(path: string, folder: string): string {
  return isAbsolute(path) ? path : relative(folder, path).split(sep).join("/");
}

/** Text stays text, but for `null`, and anything else is read as JSON5. */
function readValue({ name, text }: Parameter, given: string): unknown {
  if (given === "null") return null;
  if (text === undefined) {
    try {
      return JSON5.parse(given);
    } catch (error) {
      if (/^\s*[[{]/.test(given))
        throw new InputError(
          say`${option("set")} ${name}=${quote(given)} is not valid JSON: ${(error as Error).message}.`,
        );
    }
  }
  return given;
}

const EMPTY = /^(null|false|""|\{\}|\[\])$/;

interface Parameterised {
  readonly notebook: Notebook;
  /** For an export: puts back the paths as the user gave them, less any folders outside the working one. */
  readonly forExport: (executed: Notebook) => Notebook;
  readonly warnings: string[];
}

/** Replaces values in the cell that is tagged `parameters` or, with none, the first code cell. Nothing given is run as code. */
export function withParameters(
  notebook: Notebook,
  settings: Readonly<Record<string, string>>,
  folder: string,
): Parameterised {
  if (Object.keys(settings).length === 0) return { notebook, forExport: (executed) => executed, warnings: [] };
  const code = notebook.cells.filter((cell) => cell.cell_type === "code");
  const inputs = code.find((cell) => hasTag(cell, "parameters")) ?? code[0];
  const source = joinLines(inputs?.source ?? "");
  const parameters = parametersIn(source);
  const names = parameters.map(({ name }) => name);
  const unknown = Object.keys(settings).find((name) => !names.includes(name));
  if (unknown !== undefined)
    throw new InputError(`The notebook's inputs cell has no ${quote(unknown)}. ${suggest(unknown, names)}`);
  const untouched = parameters
    .map(({ name, start, end }) => ({ name, value: source.slice(start, end) }))
    .filter(({ name, value }) => !Object.hasOwn(settings, name) && !EMPTY.test(value))
    .map(({ name, value }) => `${name} = ${shorten(value, 60)}`);
  const changes = parameters.flatMap((parameter) => {
    const given = Object.hasOwn(settings, parameter.name) ? settings[parameter.name] : undefined;
    return given === undefined ? [] : { ...parameter, given, isPath: isPath(parameter, given, folder) };
  });

  function fillIn(into: Notebook, writePath: (path: string) => string): Notebook {
    let filled = source;
    for (const change of changes.toReversed()) {
      const value = change.isPath ? writePath(change.given) : readValue(change, change.given);
      filled = filled.slice(0, change.start) + JSON5.stringify(value, { quote: '"' }) + filled.slice(change.end);
    }
    const isInputs = (index: number): boolean => notebook.cells[index] === inputs;
    const cells = into.cells.map((cell, index) => (isInputs(index) ? { ...cell, source: splitLines(filled) } : cell));
    return { ...into, cells };
  }
  const paths = changes.filter((change) => change.isPath).map(({ given }) => given);
  const shown = hideFolders(paths);
  return {
    notebook: fillIn(notebook, (path) => rebase(path, folder)),
    forExport: (executed) => fillIn(executed, (path) => shown[paths.indexOf(path)] as string),
    warnings:
      untouched.length > 0
        ? [`These inputs were not set, and keep the notebook's own values: ${list(untouched)}.`]
        : [],
  };
}
