import { AsyncLocalStorage } from "node:async_hooks";
import { randomUUID } from "node:crypto";
import { closeSync, mkdirSync, openSync, renameSync, type Stats } from "node:fs";
import { open, readFile, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { fileError, InputError } from "../../base/input-error.js";
import { option, say } from "../../base/message.js";
import { followLinks, requireFreePaths, requireReplaceable, statIfAny } from "./free-paths.js";
import { removeAtExit } from "./leftovers.js";
import { findStream } from "./streams.js";

/** A text, or the parts of one that may be too long for a string. */
type Content = string | Iterable<string>;
type FileToWrite = readonly [path: string, content: Content];

interface Draft {
  /** As the user gave it. */
  readonly path: string;
  readonly draft: string;
  readonly target: string;
  readonly isNew: boolean;
  readonly forget: () => void;
}

/** Runs one step of writing a file, and names that file in any failure. */
export async function whileWriting<Value>(path: string, step: () => Value | Promise<Value>): Promise<Value> {
  try {
    return await step();
  } catch (error) {
    throw fileError(path, "write", error);
  }
}

/** A write for each line would take longer than making them all. */
function* inBatches(lines: Iterable<string>): Generator<string> {
  let batch = "";
  for (const line of lines) {
    batch += line;
    if (batch.length < 2 ** 16) continue;
    yield batch;
    batch = "";
  }
  yield batch;
}

/** Writes a new file through to the disk, with the owner and mode of the one that it will replace. */
async function writeDraft(draft: string, content: Content, replaced: Stats | undefined): Promise<void> {
  mkdirSync(dirname(draft), { recursive: true });
  closeSync(openSync(draft, "wx", 0o600 | (replaced?.mode ?? 0o666)));
  const file = await open(draft, "r+");
  try {
    if (replaced) {
      // Only root may give a file away, and some file systems keep neither owner nor mode.
      await file.chown(replaced.uid, replaced.gid).catch(() => {});
      await file.chmod(replaced.mode).catch(() => {});
    }
    await writeFile(file, typeof content === "string" ? content : inBatches(content));
    await file.sync();
  } finally {
    await file.close();
  }
}

/** Outputs that appear together or not at all. Each is drafted beside its place, so a full disk leaves the old ones. */
export class PendingFiles {
  private readonly paths: string[] = [];
  private readonly drafts: Draft[] = [];
  private readonly streams: (() => Promise<void>)[] = [];

  /** `rewritten` is a file that was read in order to be written again, and so may hold anything. */
  constructor(private readonly rewritten?: string) {}

  async add(files: readonly FileToWrite[]): Promise<void> {
    const paths = files.map(([path]) => path);
    this.paths.push(...paths);
    await requireFreePaths(this.paths, []);
    await requireReplaceable(paths.filter((path) => path !== this.rewritten));
    for (const [path, content] of files) {
      const write = await findStream(path);
      if (write)
        this.streams.push(() =>
          whileWriting(path, () => write(typeof content === "string" ? content : [...content].join(""))),
        );
      else await this.draft(path, content);
    }
  }

  private async draft(path: string, content: Content): Promise<void> {
    const [replaced, target] = [await statIfAny(path), await followLinks(path)];
    // Hidden, so that one left by a killed process is never read as a shard.
    const draft = join(dirname(target), `.recut-${randomUUID()}`);
    this.drafts.push({ path, draft, target, isNew: !replaced, forget: removeAtExit(draft) });
    await whileWriting(path, () => writeDraft(draft, content, replaced));
  }

  /** What goes to a stream cannot be taken back, so call this once every file is drafted. */
  async writeStreams(): Promise<void> {
    for (const write of this.streams.splice(0)) await write();
  }

  /** Synchronous, so that no signal falls between two files. New ones go last, since only replacing is apt to fail. */
  putInPlace(): void {
    for (const { path, draft, target } of this.drafts.toSorted((a, b) => Number(a.isNew) - Number(b.isNew))) {
      try {
        renameSync(draft, target);
      } catch (error) {
        throw fileError(path, "write", error);
      }
    }
    for (const { forget } of this.drafts.splice(0)) forget();
  }

  /** Holds back what `writeFiles` is given within `call`, and drops all of it if that fails. */
  async collect<Value>(call: () => Promise<Value>): Promise<Value> {
    try {
      const value = await collecting.run(this, call);
      await this.writeStreams();
      this.putInPlace();
      return value;
    } finally {
      await Promise.allSettled(this.drafts.splice(0).map(({ draft, forget }) => rm(draft).finally(forget)));
    }
  }
}

const collecting = new AsyncLocalStorage<PendingFiles>();

/** Writes all of the files or none: at once or, within a `collect`, with the rest of that. */
export function writeFiles(files: readonly FileToWrite[]): Promise<void> {
  return collecting.getStore()?.add(files) ?? new PendingFiles().collect(() => writeFiles(files));
}

/** Within `call`, `writeFiles` may replace this file whatever it holds. All that it wrote is in place on return. */
export function rewriting<Value>(path: string, call: () => Promise<Value>): Promise<Value> {
  return new PendingFiles(path).collect(call);
}

/** For files that people go on to edit: writing over one would lose their work. */
export async function requireAbsent(paths: readonly string[]): Promise<void> {
  for (const path of paths) {
    if (await statIfAny(path))
      throw new InputError(say`${path} already exists. Choose another place with ${option("out")}, or delete it.`);
  }
}

/** Whether a file already says just this, as it does when a notebook's cell is run again. */
export async function holdsText(path: string, text: string): Promise<boolean> {
  if ((await statIfAny(path))?.size !== Buffer.byteLength(text)) return false;
  return (await readFile(path, "utf8").catch(() => null)) === text;
}
