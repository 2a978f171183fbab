import { dirname, relative } from "node:path";
import type { BarRecord } from "../decisions/review.js";
import { FORMAT_VERSION, type ResultOf } from "../grading/result.js";
import { requireKnownOptions } from "../grading/settings.js";
import { fingerprintOf } from "../read/records.js";
import { writeFiles } from "../write-files.js";
import { headCommit } from "./git-history.js";
import { barRecordOf, contentHash, lockPathOf, lockText, readLock } from "./lock.js";
import { BAR } from "./schemas.js";
import { inputInfoOf, readYaml } from "./yaml-file.js";

export interface RegisterOptions {
  /** The runs whose results were already seen. */
  readonly seen?: readonly string[] | undefined;
  /** Why the bar is amended. Every later report shows it. */
  readonly reason?: string | undefined;
}

export interface RegisterResult extends ResultOf<"register"> {
  /** `noted`: the bar is as it was, and more runs are named as seen. */
  readonly action: "registered" | "amended" | "noted" | "unchanged";
  readonly lock: string;
  readonly bar: BarRecord;
}

/** Writes the lock beside a pass bar, or appends an amendment to it. */
export async function register(path: string, options: RegisterOptions = {}): Promise<RegisterResult> {
  requireKnownOptions(options, ["seen", "reason"], "register");
  const file = await readYaml(path, BAR);
  const entries = await readLock(path);
  const sha256 = contentHash(file.raw);
  const known = new Set(entries.flatMap(({ seen }) => seen.map((run) => run.sha256)));
  const named = await Promise.all(
    [options.seen ?? []]
      .flat()
      .map(async (run) => ({ name: relative(dirname(path), run), sha256: await fingerprintOf(run) })),
  );
  const seen = named.filter((run) => !known.has(run.sha256));
  const last = entries.at(-1);
  const action = !last ? "registered" : last.sha256 !== sha256 ? "amended" : seen.length > 0 ? "noted" : "unchanged";
  if (action !== "unchanged") {
    const commit = await headCommit(path);
    entries.push({
      registeredAt: new Date().toISOString(),
      sha256,
      commit,
      reason: options.reason ?? null,
      seen,
      bar: file.raw,
    });
    await writeFiles([[lockPathOf(path), lockText(entries)]]);
  }
  return {
    formatVersion: FORMAT_VERSION,
    analysis: "register",
    action,
    lock: lockPathOf(path),
    bar: barRecordOf(file, entries),
    inputs: [inputInfoOf(file, "bar")],
    warnings: [],
  };
}
