import { randomUUID } from "node:crypto";
import { mkdirSync, rmSync } from "node:fs";
import { constants, tmpdir } from "node:os";
import { join } from "node:path";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
/** A signal reaches its listener a turn of the event loop after it arrives, and is lost if the listener has gone. */
const LINGER_MS = 50;

const leftovers = new Set<string>();

function removeAll(): void {
  for (const path of leftovers) {
    try {
      rmSync(path, { recursive: true, force: true });
    } catch {
      // One that cannot be removed must not keep the others.
    }
  }
}

function endBy(signal: NodeJS.Signals): void {
  // A host program that listens decides for itself whether to end, and `exit` then follows.
  if (process.listenerCount(signal) > 0) return;
  removeAll();
  process.kill(process.pid, signal);
  // A container's first process ignores a signal that it does not handle.
  process.exit(128 + constants.signals[signal]);
}

function stopListening(): void {
  process.off("exit", removeAll);
  for (const signal of SIGNALS) process.off(signal, endBy);
}

/**
 * Removes a temporary file or folder if the process ends, by a signal too, before the returned function is called.
 * Call it before the file is made, and make that synchronously, so that no signal falls between the two.
 */
export function removeAtExit(path: string): () => void {
  if (!process.listeners("exit").includes(removeAll)) process.on("exit", removeAll);
  for (const signal of SIGNALS)
    if (!process.listeners(signal).includes(endBy)) process.prependOnceListener(signal, endBy);
  leftovers.add(path);
  return () => {
    leftovers.delete(path);
    setTimeout(() => leftovers.size === 0 && stopListening(), LINGER_MS).unref();
  };
}

/** A folder that only this user can read. It lasts until `remove` is called, or the process ends. */
export function makeTemporaryFolder(): { readonly path: string; remove(): void } {
  const path = join(tmpdir(), `recut-${randomUUID()}`);
  const forget = removeAtExit(path);
  mkdirSync(path, { mode: 0o700 });
  return {
    path,
    remove() {
      rmSync(path, { recursive: true, force: true });
      forget();
    },
  };
}
