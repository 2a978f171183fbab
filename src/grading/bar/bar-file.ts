import { isDeepStrictEqual } from "node:util";
import type { Cutoff } from "../../base/cutoff.js";
import { InputError } from "../../base/input-error.js";
import { fieldOption, type Message, say } from "../../base/message.js";
import { isRecord, pick } from "../../base/objects.js";
import { entriesOf, REST } from "../../base/options.js";
import { list, quote } from "../../base/words.js";
import type { Step } from "../../io/expressions/step.js";
import { readYaml, type YamlFile } from "../../io/files/yaml-file.js";
import { looseName } from "../../io/records/paths.js";
import { RESHAPE_OPTIONS } from "../../io/records/reshape-options.js";
import type { Setting } from "../../io/records/sides.js";
import { haveOneName } from "../../io/records/sides.js";
import type { Pairing } from "../pair/pairing.js";
import { listCategories } from "../pair/tally.js";
import { type ReadOptions, readingFlags, readingIn, VERDICT_RULES } from "../read/options.js";
import { listSettings } from "../read/plan.js";
import { compareBars } from "./amendments.js";
import { BAR, type BarDocument } from "./bar-schema.js";
import { commitOrder, firstCommitOf, firstCommitWith } from "./git-history.js";
import type { BarRecord, Provenance } from "./judged-run.js";
import { buildBarRecord, type LockEntry, lockPathOf, readLock, versionsIn } from "./lock.js";
import { mentionsIn, requireSlices } from "./slice-names.js";

export interface BarFile extends YamlFile<BarDocument> {
  readonly record: BarRecord;
  /** The lock's entry that gave the bar its present content. */
  readonly version: LockEntry | undefined;
  readonly firstVersion: LockEntry | undefined;
}

/** Reads a bar, and refuses one that differs from its lock. */
export async function readBar(path: string, requireRegistered: boolean = false): Promise<BarFile> {
  const file = await readYaml(path, BAR);
  const entries = await readLock(path);
  const record = buildBarRecord(file, entries);
  const version = versionsIn(entries).at(-1);
  if (version && version.sha256 !== record.sha256) {
    const changes = compareBars(BAR.parse(version.bar), file.data).changes.map(
      ({ what, from, to }) => `${what} went from ${from ?? "none"} to ${to ?? "none"}`,
    );
    throw new InputError(
      say`${path} has changed since it was registered${changes.length > 0 ? `: ${list(changes, 4)}` : ""}. Restore it, or
        register it again with a reason and the runs that prompted the change (\`recut register ${path} --reason "…" --seen RUN…\`), which records an amendment that every later report shows.`,
    );
  }
  if (!version && requireRegistered) {
    throw new InputError(
      say`${path} is not registered: there is no ${lockPathOf(path)}. Run \`recut register ${path}\` before the eval.`,
    );
  }
  return { ...file, record, version, firstVersion: entries[0] };
}

/** The options given with some runs. With a candidate and no reference, they are for a log alone. */
export type GivenReading = ReadOptions & { readonly reference?: unknown; readonly candidate?: unknown };

function dropReferenceSide<Setting>(setting: Setting): Setting {
  if (!isRecord(setting)) return setting;
  return Object.fromEntries(Object.entries(setting).filter(([key]) => !/^reference(\.|$)/.test(key))) as Setting;
}

/** The reading options that a bar has for these runs. A log alone has no reference, and may have its own columns. */
export function findFixedReading(bar: BarDocument, { reference, candidate }: GivenReading): ReadOptions {
  if (reference !== undefined || candidate === undefined) return readingIn(bar);
  const { rows, derive, fields, select, encoding, scale, labels, tolerance } = bar;
  if (bar.readsLogs === false) return readingIn({ scale, labels, tolerance });
  const sided = { fields: dropReferenceSide(fields), select: dropReferenceSide(select) };
  const reshaping = { rows: dropReferenceSide(rows), derive: dropReferenceSide(derive) };
  return readingIn({ ...bar, ...sided, ...reshaping, encoding: dropReferenceSide(encoding) });
}

/** What a bar fixes, and what the user gave that it leaves open. */
export function readingOver(fixed: ReadOptions, given: ReadOptions): ReadOptions {
  const closed = [VERDICT_RULES, RESHAPE_OPTIONS].filter((together) => together.some((key) => key in fixed)).flat();
  return {
    ...readingIn(given),
    ...Object.fromEntries(closed.map((key) => [key, undefined])),
    ...fixed,
    fields: { ...given.fields, ...fixed.fields },
    select: { ...given.select, ...fixed.select },
  };
}

/** Whether two settings can apply to one file. */
function mayMeet(one: Pick<Setting, "side">, other: Pick<Setting, "side">): boolean {
  return !one.side || !other.side || one.side === other.side;
}

/** The reading options in force, and those among them that the bar does not fix. What it fixes cannot be overridden. */
export function readingUnder(bar: BarFile, given: GivenReading): { reading: ReadOptions; notFixed: string[] } {
  const fixed = findFixedReading(bar.data, given);
  const fixedFlags = new Set(readingFlags(fixed));
  const notFixed = readingFlags(given).filter((flag) => !fixedFlags.has(flag));
  const refuse = (key: string): InputError =>
    bar.errorAt(
      [key],
      `the bar fixes ${quote(key)}, so it cannot be given another way here. Leave it out, or amend the bar.`,
    );
  const [own, asked] = [listSettings(fixed), listSettings(given)];
  for (const key of ["fields", "select"] as const) {
    const isOverridden = (setting: Setting): boolean =>
      asked[key].some(
        (other) => haveOneName(setting, other) && setting.value !== other.value && mayMeet(setting, other),
      );
    if (own[key].some(isOverridden)) throw refuse(key);
  }
  // A bar that fixes one rule for verdicts, or one way of reshaping, fixes all.
  for (const together of [VERDICT_RULES, RESHAPE_OPTIONS, ["duplicates"], ["encoding"], ["format"]] as const) {
    const flagsOf = (options: ReadOptions): string[] => readingFlags(pick(options, ...together)).sort();
    const key = together.find((name) => name in fixed);
    if (key && flagsOf(given).length > 0 && !isDeepStrictEqual(flagsOf(given), flagsOf(fixed))) throw refuse(key);
  }
  const isBypassed = (step: Step): boolean =>
    asked.fields.some(
      (field) =>
        looseName(field.name) === looseName(step.column) &&
        looseName(field.value) !== looseName(field.name) &&
        fixed.fields?.[field.key] !== field.value &&
        mayMeet(field, step),
    );
  if (own.steps.some(isBypassed)) throw refuse("derive");
  // It makes every agreement easier, so it cannot be chosen once the results are in.
  if (given.tolerance && fixed.tolerance === undefined)
    throw bar.errorAt(
      [],
      `the bar sets no tolerance, so the runs cannot be judged with one of ${given.tolerance}. Leave it out, or add the scale and its tolerance to the bar.`,
    );
  return { reading: readingOver(fixed, given), notFixed };
}

/** A bar's rules for verdicts are for the runs that it was measured on, so a log alone may have no use for them. */
export function findRulesThatMustGovern(given: GivenReading, inForce: ReadOptions): ReadOptions {
  return given.reference === undefined ? given : inForce;
}

/** A log that is read by its own columns would otherwise count clustered rows as independent, in silence. */
export function warnOfLostClusters({ readsLogs, fields }: BarDocument, { inputs }: Pick<Pairing, "inputs">): Message[] {
  const column = listSettings({ fields }).fields.find(({ name, value }) => name === "cluster" && value !== "")?.value;
  if (readsLogs !== false || column === undefined || inputs.some((input) => "cluster" in input.fields)) return [];
  return [
    say`The bar's runs had clusters, and none are read here, so every row counts as independent and the evidence is overstated. Add ${fieldOption("cluster", column)}.`,
  ];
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

/** Checks the bar's names against the runs, and gathers what can be shown of which came first. */
export async function gatherProvenance(
  bar: BarFile,
  pairing: Pairing,
  readingNotFixed: string[],
  history: boolean,
): Promise<Provenance> {
  const named = bar.data.criteria.flatMap((criterion, index) =>
    criterion.in === undefined ? [] : [{ name: criterion.in, path: ["criteria", index, "in"] }],
  );
  requireGroupsForEach(bar);
  requireSlices(bar, [...mentionsIn(bar.data.cutoffs, ["cutoffs"]), ...named], listCategories(pairing.tally));
  let barCommit: string | null = null;
  if (history) {
    barCommit = await (bar.version
      ? firstCommitWith(lockPathOf(bar.name), bar.version.registeredAt)
      : firstCommitOf(bar.name));
  }
  const seen = new Set([...bar.record.seen.map((run) => run.sha256), ...(bar.data.chosenOn ?? [])]);
  const runs = await Promise.all(
    pairing.inputs
      .filter(({ role }) => role !== "questions")
      .map(async ({ name, sha256 }) => ({
        name,
        seen: sha256 === null ? null : seen.has(sha256),
        committed: await commitOrder(sha256 === null ? null : barCommit, name),
      })),
  );
  return { bar: bar.record, runs, readingNotFixed };
}
