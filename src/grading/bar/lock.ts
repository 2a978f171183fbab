import { hash } from "node:crypto";
import { readFile } from "node:fs/promises";
import { z } from "zod";
import { fileError, InputError } from "../../base/input-error.js";
import { isRecord } from "../../base/objects.js";
import { canonicalJson } from "../../base/words.js";
import type { YamlFile } from "../../io/files/yaml-file.js";
import { compareBars } from "./amendments.js";
import { BAR, type Bar } from "./bar-schema.js";
import type { Amendment, BarRecord } from "./judged-run.js";

const LOCK_VERSION = 1;

const ENTRY = z.looseObject({
  registeredAt: z.iso.datetime(),
  sha256: z.string(),
  commit: z.string().nullable(),
  reason: z.string().nullable(),
  seen: z.array(z.object({ name: z.string(), sha256: z.string() })),
  /** The bar as it was written, so that a later amendment can be compared with it. */
  bar: z.unknown(),
});
const LOCK = z.object({ formatVersion: z.literal(LOCK_VERSION), entries: z.array(ENTRY).min(1) });

export type LockEntry = z.output<typeof ENTRY>;

export function lockPathOf(bar: string): string {
  return `${bar}.lock`;
}

/** Of the parsed content with its keys in order, so that comments and layout do not count. */
export function contentHash(content: unknown): string {
  return hash("sha256", canonicalJson(content ?? null));
}

export function lockText(entries: readonly LockEntry[]): string {
  return `${JSON.stringify({ formatVersion: LOCK_VERSION, entries }, null, 2)}\n`;
}

/** The entries of a bar's lock, oldest first; none where it has no lock. */
export async function readLock(bar: string): Promise<LockEntry[]> {
  const path = lockPathOf(bar);
  let content: unknown;
  try {
    content = JSON.parse(new TextDecoder().decode(await readFile(path)));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return [];
    if (!(error instanceof SyntaxError)) throw fileError(path, "read", error);
  }
  if (isRecord(content) && Number(content.formatVersion) > LOCK_VERSION) {
    throw new InputError(`${path} has format ${content.formatVersion}, from a newer recut. Upgrade to read it.`);
  }
  const entries = LOCK.safeParse(content).data?.entries;
  if (!entries?.every((entry) => contentHash(entry.bar) === entry.sha256 && BAR.safeParse(entry.bar).success)) {
    throw new InputError(`${path} is damaged, or was edited by hand. Restore it from version control.`);
  }
  return entries;
}

/** The entries at which the bar's content changed, the first included. The others only name more runs as seen. */
export function versionsIn(entries: readonly LockEntry[]): LockEntry[] {
  return entries.filter(({ sha256 }, index) => sha256 !== entries[index - 1]?.sha256);
}

export function buildBarRecord(file: YamlFile<Bar>, entries: readonly LockEntry[]): BarRecord {
  const versions = versionsIn(entries);
  const amendments = versions.slice(1).map(
    (entry, index): Amendment => ({
      registeredAt: entry.registeredAt,
      reason: entry.reason,
      ...compareBars(BAR.parse(versions[index]?.bar), BAR.parse(entry.bar)),
      namesSeen: entries.slice(entries.indexOf(entry)).some(({ seen }) => seen.length > 0),
    }),
  );
  return {
    name: file.name,
    sha256: contentHash(file.raw),
    content: file.data,
    registeredAt: entries[0]?.registeredAt ?? null,
    commit: entries[0]?.commit ?? null,
    amendments,
    seen: [...new Map(entries.flatMap(({ seen }) => seen).map((run) => [run.sha256, run])).values()],
  };
}
