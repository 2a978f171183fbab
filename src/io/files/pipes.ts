import { AsyncLocalStorage } from "node:async_hooks";
import { randomUUID } from "node:crypto";
import { createReadStream, createWriteStream, statSync } from "node:fs";
import { join } from "node:path";
import type { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { makeTemporaryFolder } from "./leftovers.js";

export const STANDARD_INPUT = "-";

const copiesInCall = new AsyncLocalStorage<Map<string, Promise<string>>>();
let standardInputCopy: Promise<string> | undefined;
let copiesFolder: string | undefined;

async function copyToFile(stream: Readable): Promise<string> {
  copiesFolder ??= makeTemporaryFolder().path;
  const path = join(copiesFolder, randomUUID());
  await pipeline(stream, createWriteStream(path));
  return path;
}

/** Within `call`, every read of one pipe gives the same rows. After it, the pipe may carry new ones. */
export function sharingPipes<Value>(call: () => Promise<Value>): Promise<Value> {
  return copiesInCall.run(copiesInCall.getStore() ?? new Map(), call);
}

/** A pipe can be read once, and only forwards, so it goes to a temporary file, whose path this gives. */
export function copyPipe(name: string): Promise<string> {
  if (name === STANDARD_INPUT) {
    standardInputCopy ??= copyToFile(process.stdin);
    return standardInputCopy;
  }
  const { dev, ino } = statSync(name, { bigint: true });
  const identity = `${dev}:${ino}`;
  const copies = copiesInCall.getStore();
  const copy = copies?.get(identity) ?? copyToFile(createReadStream(name));
  copies?.set(identity, copy);
  return copy;
}
