import type { Cutoff } from "../../base/cutoff.js";
import { InputError } from "../../base/input-error.js";
import { say } from "../../base/message.js";
import { entriesOf, REST } from "../../base/options.js";
import { list } from "../../base/words.js";
import { readYaml, type YamlFile } from "../../io/files/yaml-file.js";
import type { Pairing } from "../pair/pairing.js";
import { listCategories } from "../pair/tally.js";
import { compareBars } from "./amendments.js";
import { BAR, type Bar } from "./bar-schema.js";
import type { BarRecord } from "./judged-run.js";
import { buildBarRecord, lockPathOf, readLock } from "./lock.js";

export interface BarFile extends YamlFile<Bar> {
  readonly record: BarRecord;
  /** As first registered, where an amendment has changed it since. */
  readonly original: Bar | null;
}

/** Reads a bar, and refuses one that differs from its lock. */
export async function readBar(path: string, requireRegistered: boolean = false): Promise<BarFile> {
  const file = await readYaml(path, BAR);
  const entries = await readLock(path);
  const record = buildBarRecord(file, entries);
  const latest = entries.at(-1);
  if (latest && latest.sha256 !== record.sha256) {
    const changes = compareBars(BAR.parse(latest.bar), file.data).changes.map(
      ({ what, from, to }) => `${what} went from ${from ?? "none"} to ${to ?? "none"}`,
    );
    throw new InputError(
      say`${path} has changed since it was registered${changes.length > 0 ? `: ${list(changes, 4)}` : ""}. Restore it, or
        register it again with a reason and the runs that prompted the change (\`recut register ${path} --reason "…" --seen RUN…\`), which records an amendment that every later report shows.`,
    );
  }
  if (!latest && requireRegistered) {
    throw new InputError(
      say`${path} is not registered: there is no ${lockPathOf(path)}. Run \`recut register ${path}\` before the eval.`,
    );
  }
  return { ...file, record, original: record.amendments.length > 0 ? BAR.parse(entries[0]?.bar) : null };
}

/** The names in a bar that `choose` wrote are no slips of the pen, so a later run may lack some of them. */
export function dropAbsentCategories(bar: BarFile, { tally }: Pairing): { bar: BarFile; absent: string[] } {
  const { chosenOn, cutoffs, groups = {} } = bar.data;
  const categories = listCategories(tally);
  const known = new Set([REST, ...categories, ...Object.keys(groups)]);
  const absent = entriesOf(cutoffs).flatMap(([name]) => (known.has(name) ? [] : name));
  if (!chosenOn || absent.length === 0 || categories.length === 0) return { bar, absent: [] };
  const kept = Object.fromEntries(entriesOf<Cutoff>(cutoffs).filter(([name]) => known.has(name)));
  const record = { ...bar.record, content: { ...bar.record.content, cutoffs: kept } };
  return { bar: { ...bar, data: { ...bar.data, cutoffs: kept }, record }, absent };
}

export function requireGroupsForEach(bar: BarFile): void {
  const ofGroups = bar.data.criteria.findIndex(({ each }) => each === "group");
  if (ofGroups < 0 || Object.keys(bar.data.groups ?? {}).length > 0) return;
  throw bar.errorAt(
    ["criteria", ofGroups, "each"],
    "the criterion is for each group, and the bar has no groups. Add them, or write each: category.",
  );
}
