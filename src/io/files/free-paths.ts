import { fstatSync, type Stats } from "node:fs";
import { realpath, stat } from "node:fs/promises";
import { basename, dirname, isAbsolute, join, relative, sep } from "node:path";
import { fileError, InputError } from "../../base/input-error.js";
import { isShardName, locate } from "./locate.js";
import { STANDARD_INPUT } from "./pipes.js";
import { sealPathOf } from "./seal-path.js";
import { findStream } from "./streams.js";
import { holdsUsersData } from "./users-data.js";

export function statIfAny(path: string): Promise<Stats | undefined> {
  return stat(path).catch(() => undefined);
}

/** Where a path leads once its links are followed. Its last parts need not exist yet. */
export async function followLinks(path: string): Promise<string> {
  const parent = dirname(path);
  return realpath(path).catch(async () => (parent === path ? path : join(await followLinks(parent), basename(path))));
}

/** The same for every name of one file, links included. A device has none: one terminal is both read and written. */
async function identify(path: string): Promise<string | undefined> {
  const stats = await stat(path, { bigint: true }).catch(() => undefined);
  if (!stats) return followLinks(path);
  return stats.isFile() ? `${stats.dev}:${stats.ino}` : undefined;
}

async function identifyInput(name: string): Promise<string | undefined> {
  if (name !== STANDARD_INPUT) return identify(name);
  const { dev, ino } = fstatSync(0, { bigint: true });
  return `${dev}:${ino}`;
}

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

/** Refuses an output that is a folder, an input, part of one, or another output. One stream may take several outputs. */
export async function requireFreePaths(outputs: readonly string[], inputs: readonly string[]): Promise<void> {
  const taken = new Set(await Promise.all(inputs.map(identifyInput)));
  for (const path of outputs) {
    if (/[\\/]$/.test(path) || (await statIfAny(path))?.isDirectory())
      throw new InputError(`Cannot write ${path}: it is a folder. Name a file.`);
    const identity = await identify(path);
    if (identity !== undefined && taken.has(identity))
      throw new InputError(`Writing ${path} would overwrite an input or another output. Choose another name.`);
    if (!(await findStream(path))) taken.add(identity);
  }
  await protectFolders(outputs, inputs);
}

/** Refuses to replace a file that holds a run, labels or other work, whether or not this command reads it. */
export async function requireReplaceable(paths: readonly string[]): Promise<void> {
  for (const path of paths) {
    if (!(await statIfAny(path))?.isFile() || (await findStream(path))) continue;
    const target = await followLinks(path);
    const isSheet = /\.csv$/i.test(target) && (await statIfAny(sealPathOf(target)));
    if (isSheet || /\.(lock|seal\.json)$/.test(target))
      throw new InputError(
        `Writing ${path} would overwrite a lock, a seal or a sheet of labels, which is another command's input. Choose another name.`,
      );
    if (await holdsUsersData(target).catch((error: unknown) => Promise.reject(fileError(path, "write", error))))
      throw new InputError(
        `Writing ${path} would overwrite an input: it holds a run, or other data. If this command is to read it, the output's own name is missing before it. Otherwise choose another name, or delete the file.`,
      );
  }
}
