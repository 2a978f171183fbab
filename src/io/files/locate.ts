import { readdir, stat } from "node:fs/promises";
import { join } from "node:path";
import { fileError, InputError } from "../../base/input-error.js";
import { byText } from "../../base/words.js";
import { copyPipe, STANDARD_INPUT } from "./pipes.js";

export interface Located {
  /** As messages give it. */
  readonly name: string;
  readonly path: string;
  readonly bytes: number;
}

/** What a path holds: one file, or a folder's shards. */
export interface Location {
  readonly files: readonly Located[];
  readonly isFolder: boolean;
  /** Files in the folder that are plainly not rows. */
  readonly skipped: readonly string[];
}

const HIDDEN = /(^|[\\/])([._]|~\$)/;
const NOT_ROWS =
  /\.(md|txt|log|html|ya?ml|lock|png|seal\.json)$|(^|[\\/])(results_[^\\/]*|logs|listing|eval-set)\.json$/i;

/** Whether a file of this name, relative to a folder, is read as part of it. */
export function isShardName(name: string): boolean {
  return !HIDDEN.test(name) && !NOT_ROWS.test(name);
}

async function shardsIn(folder: string): Promise<Location> {
  const names = (await readdir(folder, { recursive: true })).filter((name) => !HIDDEN.test(name)).sort(byText);
  const files: Located[] = [];
  const skipped: string[] = [];
  for (const name of names) {
    const path = join(folder, name);
    const stats = await stat(path);
    if (!stats.isFile()) continue;
    if (NOT_ROWS.test(name)) skipped.push(name);
    else files.push({ name: path, path, bytes: stats.size });
  }
  if (files.length === 0) throw new InputError(`The folder ${folder} holds no file of rows.`);
  return { files, isFolder: true, skipped };
}

export async function locate(name: string): Promise<Location> {
  try {
    const stats = name === STANDARD_INPUT ? undefined : await stat(name);
    if (stats?.isDirectory()) return await shardsIn(name);
    const path = stats?.isFile() ? name : await copyPipe(name);
    return { files: [{ name, path, bytes: (await stat(path)).size }], isFolder: false, skipped: [] };
  } catch (error) {
    throw fileError(name, "read", error);
  }
}
