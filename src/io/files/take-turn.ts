import { randomUUID } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { basename, dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { InputError } from "../../base/input-error.js";
import { followLinks } from "./free-paths.js";
import { removeAtExit } from "./leftovers.js";
import { whileWriting } from "./write-files.js";

const HOST = encodeURIComponent(hostname());
const RETRY_MS = 40;

const ownMarkers = new Set<string>();

/** Killed, and not yet reaped, which in a container with no init it never is. Only Linux tells. */
function isZombie(pid: number): boolean {
  return existsSync(`/proc/${pid}/stat`) && /\) Z [^)]*$/.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
}

/** A process on another machine cannot be asked, so it is taken to be running. */
function isHeld(marker: string): boolean {
  const [, host, pid] = /\.busy\.(.*)\.(\d+)\.\w+$/.exec(marker) ?? [];
  if (host !== HOST) return true;
  if (Number(pid) === process.pid) return ownMarkers.has(marker);
  try {
    return process.kill(Number(pid), 0) && !isZombie(Number(pid));
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== "ESRCH";
  }
}

/**
 * Each process sets a marker of its own beside the file, and then looks for others. Of two, the later always sees the
 * earlier, and no marker of a killed process stands in the way.
 */
function claim(target: string): { release(): void; rival: string | undefined } {
  const [folder, start] = [dirname(target), `.${basename(target)}.busy.`];
  const marker = join(folder, `${start}${HOST}.${process.pid}.${randomUUID().slice(0, 8)}`);
  const forget = removeAtExit(marker);
  mkdirSync(folder, { recursive: true });
  writeFileSync(marker, "");
  ownMarkers.add(marker);
  const others = readdirSync(folder)
    .filter((name) => name.startsWith(start) && name !== basename(marker))
    .map((name) => join(folder, name));
  for (const other of others) if (!isHeld(other)) rmSync(other, { force: true });
  function release(): void {
    rmSync(marker, { force: true });
    ownMarkers.delete(marker);
    forget();
  }
  return { release, rival: others.find(isHeld) };
}

/** Lets one process at a time read and write a file. It waits so long for another to finish. */
export async function takeTurn<Value>(path: string, patienceMs: number, write: () => Promise<Value>): Promise<Value> {
  const [target, deadline] = [await followLinks(path), Date.now() + patienceMs];
  for (;;) {
    const { release, rival } = await whileWriting(path, () => claim(target));
    if (rival === undefined) return write().finally(release);
    release();
    if (Date.now() > deadline)
      throw new InputError(`Another process is writing ${path}. Wait for it or, if none is running, delete ${rival}.`);
    // Two that saw each other must not try again in step.
    await sleep(RETRY_MS * Math.random());
  }
}
