import { readFile } from "node:fs/promises";
import { basename, dirname } from "node:path";
import { z } from "zod";
import { fileError, InputError } from "../base/input-error.js";
import { option, say } from "../base/message.js";
import { list, present, shorten } from "../base/words.js";
import { requireFreePaths } from "../io/files/free-paths.js";
import { rewriting, writeFiles } from "../io/files/write-files.js";
import { type CellFailure, executeNotebook } from "./execute.js";
import { notebookHtml, notebookMarkdown } from "./export.js";
import { buildFolderHider, rewriteTexts } from "./hide-folders.js";
import { type Notebook, notebookText } from "./notebook.js";
import { withParameters } from "./parameters.js";

export interface NotebookOptions {
  readonly set?: Readonly<Record<string, string>>;
  readonly html?: string;
  readonly markdown?: string;
  readonly write?: boolean;
  /** Seconds for one cell. */
  readonly timeout: number;
}

const SHAPE = z.object({
  nbformat: z.literal(4),
  cells: z.array(z.object({ cell_type: z.string(), source: z.union([z.string(), z.array(z.string())]) })),
});

const LONGEST_TIMEOUT = 86_400;

export async function readNotebook(path: string): Promise<Notebook> {
  const bytes = await readFile(path).catch((error: unknown) => Promise.reject(fileError(path, "read", error)));
  try {
    const notebook: unknown = JSON.parse(new TextDecoder().decode(bytes));
    SHAPE.parse(notebook);
    return notebook as Notebook;
  } catch {
    throw new InputError(
      `${path} is not a whole Jupyter notebook of format 4. Name an .ipynb file, or open and save it in Jupyter.`,
    );
  }
}

/** Executes a notebook. Nothing is written unless every cell succeeds. */
export async function runNotebook(
  path: string,
  options: NotebookOptions,
): Promise<{ failure: CellFailure | null; written: string[]; warnings: string[] }> {
  if (!(options.timeout > 0 && options.timeout <= LONGEST_TIMEOUT)) {
    throw new InputError(say`${option("timeout")} is ${options.timeout}; expected seconds, up to ${LONGEST_TIMEOUT}.`);
  }
  const stored = await readNotebook(path);
  await requireFreePaths(present([options.html, options.markdown]), [path]);
  const { notebook: given, untouched } = withParameters(stored, options.set ?? {}, dirname(path));
  const { notebook, failure } = await executeNotebook(given, dirname(path), options.timeout);
  const hide = buildFolderHider(notebook, dirname(path));
  const kept = untouched.map(([name, value]) => `${name} = ${shorten(hide(value), 60)}`);
  const warnings =
    kept.length > 0 ? [`These inputs were not set, and keep the notebook's own values: ${list(kept)}.`] : [];
  if (failure) return { failure, written: [], warnings };
  const exported = rewriteTexts(notebook, hide);
  const files: [string, string][] = [];
  if (options.write) files.push([path, notebookText(notebook)]);
  if (options.html !== undefined) files.push([options.html, notebookHtml(exported, basename(path), warnings)]);
  if (options.markdown !== undefined) files.push([options.markdown, notebookMarkdown(exported, warnings)]);
  await rewriting(path, () => writeFiles(files));
  return { failure, written: files.map(([name]) => name), warnings };
}
