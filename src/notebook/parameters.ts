import { existsSync } from "node:fs";
import { isAbsolute, resolve } from "node:path";
import JSON5 from "json5";
import { InputError } from "../base/input-error.js";
import { option, say } from "../base/message.js";
import { quote, suggest } from "../base/words.js";
import { pathFrom } from "../grading/bar/yaml-text.js";
import { loadTypeScript } from "./kernel.js";
import { hasTag, joinLines, type Notebook, type NotebookCell, splitLines } from "./notebook.js";

interface Parameter {
  readonly name: string;
  readonly start: number;
  readonly end: number;
  /** Its present value, where that is text. */
  readonly text: string | undefined;
}

function parametersIn(source: string): Parameter[] {
  const ts = loadTypeScript();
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

/** Text stays text, but for `null`, and anything else is read as JSON5. */
function readValue(parameter: Parameter, given: string, folder: string): unknown {
  const { name, text } = parameter;
  // A path is the user's, while the kernel works in the notebook's folder.
  if (isPath(parameter, given, folder)) return isAbsolute(given) ? given : pathFrom(folder, given);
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

/** The cell that is tagged `parameters` or, with none, the first code cell. */
function findInputs({ cells }: Notebook): NotebookCell | undefined {
  const code = cells.filter((cell) => cell.cell_type === "code");
  return code.find((cell) => hasTag(cell, "parameters")) ?? code[0];
}

/** Replaces values in the inputs cell. Each is written as a literal, so nothing given is run as code. */
export function withValues(notebook: Notebook, values: Readonly<Record<string, unknown>>): Notebook {
  const inputs = findInputs(notebook);
  let source = joinLines(inputs?.source ?? "");
  for (const { name, start, end } of parametersIn(source).toReversed())
    if (Object.hasOwn(values, name))
      source = source.slice(0, start) + JSON5.stringify(values[name], { quote: '"' }) + source.slice(end);
  const cells = notebook.cells.map((cell) => (cell === inputs ? { ...cell, source: splitLines(source) } : cell));
  return { ...notebook, cells };
}

/** The same for values as they were typed in the user's folder, where the kernel works in `folder`. */
export function withParameters(
  notebook: Notebook,
  settings: Readonly<Record<string, string>>,
  folder: string,
): { notebook: Notebook; untouched: [name: string, value: string][] } {
  if (Object.keys(settings).length === 0) return { notebook, untouched: [] };
  const source = joinLines(findInputs(notebook)?.source ?? "");
  const parameters = parametersIn(source);
  const values = Object.entries(settings).map(([name, given]) => {
    const parameter = parameters.find((own) => own.name === name);
    if (parameter) return [name, readValue(parameter, given, folder)];
    const names = parameters.map((own) => own.name);
    throw new InputError(`The notebook's inputs cell has no ${quote(name)}. ${suggest(name, names)}`);
  });
  const untouched = parameters
    .map(({ name, start, end }): [string, string] => [name, source.slice(start, end)])
    .filter(([name, value]) => !Object.hasOwn(settings, name) && !EMPTY.test(value));
  return { notebook: withValues(notebook, Object.fromEntries(values)), untouched };
}
