import { createReadStream, createWriteStream, mkdtempSync, rmSync } from "node:fs";
import { readdir, stat } from "node:fs/promises";
import { constants, tmpdir } from "node:os";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { fileError, InputError } from "../input-error.js";
import { byText } from "../words.js";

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

const STANDARD_INPUT = "-";

const HIDDEN = /(^|[\\/])([._]|~\$)/;
const NOT_ROWS =
  /\.(md|txt|log|html|ya?ml|lock|png|seal\.json)$|(^|[\\/])(results_[^\\/]*|logs|listing|eval-set)\.json$/i;

const spooled = new Map<string, Promise<string>>();

/** A pipe can be read once, and only forwards, so it goes to a temporary file first. */
async function spool(name: string): Promise<string> {
  const folder = mkdtempSync(join(tmpdir(), "recut-"));
  process.once("exit", () => rmSync(folder, { recursive: true, force: true }));
  // A signal would end the process with no `exit` event, unless the host program handles it itself.
  for (const signal of ["SIGINT", "SIGTERM"] as const) {
    if (process.listenerCount(signal) === 0) process.once(signal, () => process.exit(128 + constants.signals[signal]));
  }
  const path = join(folder, "input");
  await pipeline(name === STANDARD_INPUT ? process.stdin : createReadStream(name), createWriteStream(path));
  return path;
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
    if (!stats?.isFile() && !spooled.has(name)) spooled.set(name, spool(name));
    const path = (await spooled.get(name)) ?? name;
    return { files: [{ name, path, bytes: (await stat(path)).size }], isFolder: false, skipped: [] };
  } catch (error) {
    throw fileError(name, "read", error);
  }
}
