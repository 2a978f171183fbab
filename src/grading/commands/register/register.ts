import { dirname, relative } from "node:path";
import { InputError } from "../../../base/input-error.js";
import { pick } from "../../../base/objects.js";
import { flag, type OptionsOf } from "../../../base/option-specs.js";
import { requireKnownOptions } from "../../../base/options.js";
import { repeated } from "../../../base/parsers.js";
import { type ResultOf, toResult } from "../../../base/result.js";
import { takeTurn } from "../../../io/files/take-turn.js";
import { rewriting, writeFiles } from "../../../io/files/write-files.js";
import { describeYaml, readYaml, type YamlFile } from "../../../io/files/yaml-file.js";
import { fingerprintPath } from "../../../io/records/shards.js";
import { BAR, type Bar } from "../../bar/bar-schema.js";
import { headCommit } from "../../bar/git-history.js";
import type { BarRecord } from "../../bar/judged-run.js";
import {
  buildBarRecord,
  contentHash,
  type LockEntry,
  lockPathOf,
  lockText,
  readLock,
  versionsIn,
} from "../../bar/lock.js";
import { listSettings } from "../../read/plan.js";

export const REGISTER_OPTIONS = {
  seen: flag<readonly string[]>(
    "<file...>",
    "runs whose results were already seen; only another can confirm an amendment",
    repeated,
  ),
  reason: flag("<text>", "why the bar is amended, which every later report shows"),
};
export type RegisterOptions = OptionsOf<typeof REGISTER_OPTIONS>;

export interface RegisterResult extends ResultOf<"register"> {
  /** `noted`: the bar is as it was, and more runs are named as seen. */
  readonly action: "registered" | "amended" | "noted" | "unchanged";
  readonly lock: string;
  readonly bar: BarRecord;
}

type SeenRun = LockEntry["seen"][number];

interface Registration {
  readonly file: YamlFile<Bar>;
  readonly entries: readonly LockEntry[];
  readonly action: RegisterResult["action"];
  /** The named runs that the lock does not hold for this version of the bar. */
  readonly seen: SeenRun[];
}

/** A slip that is locked in takes an amendment to mend. */
async function requireExpressions(bar: YamlFile<Bar>): Promise<void> {
  for (const step of listSettings(pick(bar.data, "rows", "derive")).steps.filter(({ text }) => text.trim() !== "")) {
    const { Expression } = await import("../../../io/expressions/expression.js");
    try {
      new Expression(step);
    } catch (error) {
      throw error instanceof InputError ? bar.errorAt([step.option], error.detail) : error;
    }
  }
}

async function planRegistration(path: string, named: readonly SeenRun[]): Promise<Registration> {
  const file = await readYaml(path, BAR);
  await requireExpressions(file);
  const entries = await readLock(path);
  const last = entries.at(-1);
  const isAmended = last?.sha256 !== contentHash(file.raw);
  // An amendment names the runs that prompted it, even those that an earlier version knew.
  const ofThisVersion = isAmended ? [] : entries.slice(entries.indexOf(versionsIn(entries).at(-1) as LockEntry));
  const known = new Set(ofThisVersion.flatMap(({ seen }) => seen.map((run) => run.sha256)));
  const seen = named.filter((run) => !known.has(run.sha256));
  const action = !last ? "registered" : isAmended ? "amended" : seen.length > 0 ? "noted" : "unchanged";
  return { file, entries, action, seen };
}

/** Another `register` takes milliseconds. */
const PATIENCE_MS = 10_000;

async function appendEntry(path: string, named: readonly SeenRun[], reason: string | null): Promise<Registration> {
  const commit = await headCommit(path);
  const lock = lockPathOf(path);
  return takeTurn(lock, PATIENCE_MS, async () => {
    // Another process may have registered while this one waited.
    const plan = await planRegistration(path, named);
    if (plan.action === "unchanged") return plan;
    const { file, seen } = plan;
    const registeredAt = new Date().toISOString();
    const entry = { registeredAt, sha256: contentHash(file.raw), commit, reason, seen, bar: file.raw };
    const entries = [...plan.entries, entry];
    await rewriting(lock, () => writeFiles([[lock, lockText(entries)]]));
    return { ...plan, entries };
  });
}

/**
 * Writes the lock beside a pass bar, or appends an amendment to it.
 * @example
 * (await register("data/bar.yaml")).action; // "unchanged"
 */
export async function register(path: string, options: RegisterOptions = {}): Promise<RegisterResult> {
  requireKnownOptions(options, REGISTER_OPTIONS, "register");
  const named = await Promise.all(
    [options.seen ?? []]
      .flat()
      .map(async (run) => ({ name: relative(dirname(path), run), sha256: await fingerprintPath(run) })),
  );
  // With nothing to add no turn is taken, so the folder may be read-only.
  const plan = await planRegistration(path, named);
  const { file, entries, action } =
    plan.action === "unchanged" ? plan : await appendEntry(path, named, options.reason ?? null);
  return toResult("register", {
    action,
    lock: lockPathOf(path),
    bar: buildBarRecord(file, entries),
    inputs: [describeYaml(file, "bar")],
    warnings: [],
  });
}
