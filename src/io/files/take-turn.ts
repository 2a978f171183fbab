import { closeSync, openSync, rmSync } from "node:fs";
import { lstat } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { InputError } from "../../base/input-error.js";
import { followLinks } from "./free-paths.js";
import { removeAtExit } from "./leftovers.js";
import { rewriting, whileWriting } from "./write-files.js";

/** A turn takes milliseconds. */
const STALE_MS = 10_000;
const RETRY_MS = 20;

/** Of several processes that create one file exclusively, exactly one succeeds. It gets the function that ends its turn. */
function claim(marker: string): (() => void) | undefined {
  const forget = removeAtExit(marker);
  try {
    closeSync(openSync(marker, "wx"));
  } catch (error) {
    forget();
    if ((error as NodeJS.ErrnoException).code === "EEXIST") return undefined;
    throw error;
  }
  return () => {
    rmSync(marker, { force: true });
    forget();
  };
}

async function waitForTurn(path: string, marker: string): Promise<() => void> {
  for (;;) {
    const endTurn = await whileWriting(path, () => claim(marker));
    if (endTurn) return endTurn;
    const held = await lstat(marker).catch(() => undefined);
    // A stale marker is not removed here: two processes could each remove it, the second after the first's new claim.
    if (held && Math.abs(Date.now() - held.mtimeMs) > STALE_MS) {
      throw new InputError(
        `Another process is writing ${path}, or was stopped while it did. If none is running, delete ${marker} and try again.`,
      );
    }
    await sleep(RETRY_MS);
  }
}

/** Lets one process at a time read and rewrite a file. */
export async function takeTurn<Value>(path: string, rewrite: () => Promise<Value>): Promise<Value> {
  const target = await followLinks(path);
  const endTurn = await waitForTurn(path, join(dirname(target), `.${basename(target)}.busy`));
  try {
    return await rewriting(path, rewrite);
  } finally {
    endTurn();
  }
}
