import { dirname, isAbsolute, relative, sep } from "node:path";
import { InputError } from "../../base/input-error.js";
import { followLinks, requireFreePaths, statIfAny } from "./free-paths.js";
import { isShardName, locate } from "./locate.js";

async function requireOutside(output: string, folder: string): Promise<void> {
  const name = relative(await followLinks(folder), await followLinks(output));
  if (isAbsolute(name) || name.split(sep)[0] === "..") return;
  const remedy = "Choose a place outside it.";
  if (await statIfAny(output))
    throw new InputError(`Writing ${output} would overwrite a file in the input folder ${folder}. ${remedy}`);
  if (isShardName(name))
    throw new InputError(
      `${output} is in the input folder ${folder}, so the next run would read it as rows. ${remedy}`,
    );
}

/** Refuses an output that would replace a file of an input that is a folder, or add a shard to it. */
export async function protectFolders(outputs: readonly string[], inputs: readonly string[]): Promise<void> {
  for (const input of new Set(inputs)) {
    if (!(await statIfAny(input))?.isDirectory()) continue;
    // A shard, or the folder that holds it, may be a link to somewhere else.
    const shards = (await locate(input)).files.map(({ path }) => path);
    for (const folder of new Set([input, ...shards.map((shard) => dirname(shard))]))
      for (const output of outputs) await requireOutside(output, folder);
    await requireFreePaths(outputs, shards);
  }
}
