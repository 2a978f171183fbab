import { toFlags } from "../../base/flags.js";
import { InputError } from "../../base/input-error.js";
import { option, say } from "../../base/message.js";
import type { OptionsOf } from "../../base/option-specs.js";
import { flag, numeric, oneOf, under } from "../../base/option-specs.js";
import { REST } from "../../base/options.js";
import { memberList, named, numberFlag, repeated } from "../../base/parsers.js";
import type { InputInfo } from "../../base/result.js";
import { quote, suggest } from "../../base/words.js";
import type { Step } from "../../io/expressions/step.js";
import type { FieldSpec } from "../../io/records/field-finder.js";
import { FIELD_OPTIONS } from "../../io/records/file-options.js";
import { looseName } from "../../io/records/paths.js";
import type { Source } from "../../io/records/records.js";
import { listSteps, type ReshapeOptions } from "../../io/records/reshape-options.js";
import type { BySide } from "../../io/records/sides.js";

type Labels = readonly (string | number | boolean)[];

export const READ_OPTIONS = under("Reading:", {
  ...FIELD_OPTIONS,
  select: flag<Readonly<Record<string, string | number | boolean>>>(
    "<[side.]key=value>",
    "picks one run from a file that holds several",
    named(String, { example: "scorer=match" }),
  ),
  pass: flag<Labels>("<label>", "a label that passes; alone, it makes all others fail", repeated),
  fail: flag<Labels>("<label>", "a label that fails; beside labels that pass, the rest is ungraded", repeated),
  passAt: flag<BySide<number>>(
    "<[side=]score>",
    "the lowest numeric score that passes",
    named(numberFlag, { example: "reference=4", bareName: REST }),
  ),
  verdictKey: flag<BySide<string>>(
    "<[side=]name>",
    "the key or heading under which a judge's reply gives its verdict",
    named(String, { example: "candidate=supported", bareName: REST }),
  ),
  scale: flag<Labels>("<a,b,c>", "ordered verdicts, worst first, such as 1,2,3,4,5 or B,tie,A", memberList),
  labels: flag<Labels>("<a,b,c>", "verdicts with no order", memberList),
  tolerance: numeric("<steps>", "on a scale, how far apart two verdicts may be and still agree (default: 0)"),
  duplicates: oneOf("<which>", "the row that stands for a repeated id", ["first", "last"]),
});
export type ReadOptions = OptionsOf<typeof READ_OPTIONS>;

export type Role = Extract<InputInfo["role"], "reference" | "candidate" | "repeat" | "questions">;

export interface RunFile {
  readonly source: Source;
  readonly role: Role;
}

/** A repeat is read like the reference, unless a setting names it. */
export function listSides(role: Role): string[] {
  return role === "repeat" ? [role, "reference"] : [role];
}

export const FIELDS = [
  "id",
  "verdict",
  "category",
  "answer",
  "context",
  "probability",
  "pass_probability",
  "first_verdict",
  "decided_by",
  "error",
  "scoring_failed",
  "instrument",
  "truth",
  "cluster",
  "cost",
  "first_cost",
  "reference_cost",
  "audit_verdict",
  "audit_rate",
  "question_hash",
  "answer_hash",
  "recut_key",
  "system",
] as const;
export type FieldName = (typeof FIELDS)[number];

/** These only name or group a row, so their column may serve another field as well. */
const LABELLING_FIELDS: readonly string[] = ["id", "category", "cluster", "system"];
const SHEET_FIELDS: readonly FieldName[] = ["answer_hash", "recut_key"];
export const SIDE_TABLE_FIELDS: readonly FieldName[] = [
  "id",
  "category",
  "truth",
  "cluster",
  "system",
  ...SHEET_FIELDS,
];

export interface Setting {
  /** As the user wrote it. */
  readonly key: string;
  readonly side: string | undefined;
  readonly name: string;
  readonly value: string;
}

export function parseSettings(given: ReadOptions["select"] = {}): Setting[] {
  return Object.entries(given).map(([key, value]) => {
    const [, side, name = key] = /^(reference|candidate|questions)\.(.+)$/.exec(key) ?? [];
    return { key, side, name, value: String(value) };
  });
}

export function reshapingSteps(options: ReshapeOptions): Step[] {
  return listSteps(options, ["reference", "candidate", "questions"]);
}

export function fieldSettings(fields: ReadOptions["fields"]): Setting[] {
  return parseSettings(fields).map((setting) => {
    const name = FIELDS.find((field) => looseName(field) === looseName(setting.name));
    if (!name)
      throw new InputError(
        say`${quote(setting.key)} in ${option("fields")} names no field. ${suggest(setting.name, FIELDS)}`,
      );
    return { ...setting, name };
  });
}

/** The settings that apply to an input, a side's own before the shared ones. A repeat is read like the reference. */
export function settingsFor(role: Role, settings: readonly Setting[]): Setting[] {
  const own = settings.filter(({ side }) => side === (role === "repeat" ? "reference" : role));
  return [...own, ...settings.filter(({ side, name }) => !side && !own.some((other) => other.name === name))];
}

/** Opik's `scoring_failed` stands beside the 0 that it voids, however deep that is. */
function besideVerdict(name: string, settings: readonly Setting[]): string | undefined {
  const path = settings.find((given) => given.name === "verdict" || given.name === "pass_probability")?.value;
  return path?.includes(".") && !path.includes("+") ? path.replace(/[^.]*$/, name) : undefined;
}

/** One spec for each of `FIELDS`, in its order. */
export function fieldSpecs(role: Role, fields: ReadOptions["fields"]): FieldSpec[] {
  const settings = settingsFor(role, fieldSettings(fields));
  return FIELDS.map((name) => {
    if (role === "questions" ? !SIDE_TABLE_FIELDS.includes(name) : SHEET_FIELDS.includes(name))
      return { name, byName: false };
    const setting = settings.find((given) => given.name === name);
    // A column that was given another meaning loses its own: `verdict=answer` must not compare verdicts as answers.
    const isTaken =
      !LABELLING_FIELDS.includes(name) &&
      settings.some(
        (given) =>
          given.name !== name && !LABELLING_FIELDS.includes(given.name) && looseName(given.value) === looseName(name),
      );
    return {
      name,
      path: setting?.value ?? (name === "scoring_failed" ? besideVerdict(name, settings) : undefined),
      byName: name !== "system" && !isTaken && !setting?.side && setting?.value !== "",
    };
  });
}

export function requireDuplicatesRule(duplicates: unknown): void {
  if (duplicates !== undefined && duplicates !== "first" && duplicates !== "last") {
    throw new InputError(say`${option("duplicates")} is ${quote(duplicates)}; expected first or last.`);
  }
}

export function readingIn(options: ReadOptions): ReadOptions {
  const names = Object.keys(READ_OPTIONS) as (keyof ReadOptions)[];
  return Object.fromEntries(names.flatMap((name) => (options[name] === undefined ? [] : [[name, options[name]]])));
}

export function readingFlags(options: ReadOptions): string[] {
  return toFlags(readingIn(options));
}
