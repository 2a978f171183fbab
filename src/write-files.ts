import { access, constants, mkdir, stat, writeFile } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import { fileError, InputError } from "./input-error.js";

/** The same for every name of one file, links included. */
async function identityOf(path: string): Promise<string> {
  const stats = await stat(path, { bigint: true }).catch(() => undefined);
  return stats?.isFile() ? `${stats.dev}:${stats.ino}` : resolve(path);
}

/** Checks every path first, then replaces each file in one step, so that a failure leaves no file half-written. */
export async function writeFiles(
  files: readonly (readonly [path: string, content: string])[],
  inputs: readonly string[] = [],
): Promise<void> {
  const taken = new Set(await Promise.all(inputs.map(identityOf)));
  const isDevice = new Set<string>();
  for (const [path] of files) {
    const identity = await identityOf(path);
    if (taken.has(identity))
      throw new InputError(`Writing ${path} would overwrite an input or another output. Choose another name.`);
    taken.add(identity);
    const stats = await stat(path).catch(() => undefined);
    if (stats?.isDirectory()) throw new InputError(`Cannot write ${path}: it is a folder. Name a file.`);
    if (stats && !stats.isFile()) isDevice.add(path);
    try {
      await mkdir(dirname(path), { recursive: true });
      await access(isDevice.has(path) ? path : dirname(path), constants.W_OK);
    } catch (error) {
      throw fileError(path, "write", error);
    }
  }
  const { default: writeAtomically } = await import("write-file-atomic");
  for (const [path, content] of files) {
    await (isDevice.has(path) ? writeFile(path, content) : writeAtomically(path, content)).catch((error: unknown) => {
      throw fileError(path, "write", error);
    });
  }
}

/** For files that people go on to edit: writing over one would lose their work. */
export async function requireAbsent(paths: readonly string[]): Promise<void> {
  for (const path of paths) {
    if (await stat(path).catch(() => undefined))
      throw new InputError(`${path} already exists. Choose another place with --out, or delete it.`);
  }
}
