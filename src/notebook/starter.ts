import { dirname } from "node:path";
import { fileURLToPath } from "node:url";
import { InputError } from "../base/input-error.js";
import { pathFrom } from "../grading/bar/yaml-text.js";
import { hasProbabilities } from "../grading/measure/curve.js";
import { pairRuns } from "../grading/pair/pair-runs.js";
import type { ReadOptions } from "../grading/read/options.js";
import { protectFolders, statIfAny } from "../io/files/free-paths.js";
import { requireAbsent, writeFiles } from "../io/files/write-files.js";
import { hasTag, notebookText } from "./notebook.js";
import { withValues } from "./parameters.js";
import { readNotebook } from "./run-notebook.js";

async function requireLasting(path: string): Promise<void> {
  const stats = await statIfAny(path);
  if (path === "-" || stats?.isFIFO() || stats?.isSocket())
    throw new InputError(`A notebook reads its runs again later, which it cannot do with ${path}. Save it as a file.`);
}

/**
 * Writes one of our notebooks for a user's runs, less its lessons and outputs. It reads the runs first, so that a fault
 * in them is told here, with the flags that mend it.
 */
export async function writeStarter(
  out: string,
  reference: string,
  candidate: string,
  options: ReadOptions,
): Promise<void> {
  if (!/\.ipynb$/i.test(out)) throw new InputError("A notebook's name must end in .ipynb, such as judges.ipynb.");
  await requireAbsent([out]);
  for (const path of [reference, candidate]) await requireLasting(path);
  await protectFolders([out], [reference, candidate]);
  const { tally } = await pairRuns({ reference, candidate, ...options });
  const name = hasProbabilities(tally) ? "03-recut" : "02-agreement";
  const model = await readNotebook(fileURLToPath(new URL(`../../notebooks/${name}.ipynb`, import.meta.url)));
  const cells = model.cells
    .filter((cell) => !hasTag(cell, "lesson"))
    .map((cell) => (cell.cell_type === "code" ? { ...cell, execution_count: null, outputs: [] } : cell));
  const { fields = {}, ...reading } = options;
  const paths = { reference: pathFrom(dirname(out), reference), candidate: pathFrom(dirname(out), candidate) };
  await writeFiles([[out, notebookText(withValues({ ...model, cells }, { ...paths, fields, reading }))]]);
}
