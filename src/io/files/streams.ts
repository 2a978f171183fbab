import { type BigIntStats, fstatSync, writeFileSync } from "node:fs";
import { stat, writeFile } from "node:fs/promises";
import { Socket } from "node:net";
import { resolve } from "node:path";

/** Writes all of a text to an open descriptor, after what is there, or fails. */
export function writeToDescriptor(descriptor: number, text: string): void {
  const stream = descriptor === 1 ? process.stdout : descriptor === 2 && process.stderr;
  // Pipes and terminals are sockets. On a file, Node's stream takes a short write for a whole one.
  if (stream instanceof Socket) stream.write(text);
  else writeFileSync(descriptor, text);
}

function isOpenAs(descriptor: number, { dev, ino }: BigIntStats): boolean {
  const open = fstatSync(descriptor, { bigint: true });
  return open.dev === dev && open.ino === ino;
}

/**
 * How to write to a path that is a stream, and so is never replaced: a device, a pipe, or a file that the shell has
 * opened, as under `>>`. Opening such a file again would empty it.
 */
export async function findStream(path: string): Promise<((text: string) => void | Promise<void>) | undefined> {
  const stats = await stat(path, { bigint: true }).catch(() => undefined);
  if (!stats || stats.isDirectory()) return undefined;
  const numbered = stats.isFile() ? /^\/(?:dev|proc\/self)\/fd\/(\d+)$/.exec(resolve(path))?.[1] : undefined;
  const descriptor = numbered ? Number(numbered) : [1, 2].find((standard) => isOpenAs(standard, stats));
  if (descriptor !== undefined) return (text) => writeToDescriptor(descriptor, text);
  return stats.isFile() ? undefined : (text) => writeFile(path, text);
}
