import { toFlags } from "../../base/flags.js";
import { isRecord } from "../../base/objects.js";
import { flag, numeric, type OptionsOf, oneOf, under } from "../../base/option-specs.js";
import { REST } from "../../base/options.js";
import { memberList, named, numberFlag, repeated } from "../../base/parsers.js";
import type { InputInfo } from "../../base/result.js";
import { FIELD_OPTIONS } from "../../io/records/file-options.js";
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

export type Role = Extract<InputInfo["role"], "reference" | "candidate" | "repeat" | "questions" | "answers">;

/** Together these say what a verdict is. */
export const VERDICT_RULES = ["pass", "fail", "passAt", "verdictKey", "scale", "labels", "tolerance"] as const;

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

/** Texts that decide no figure. They are read only for the rows that are shown. */
export const SHOWN_FIELDS = ["question", "explanation"] as const;

export const SHEET_FIELDS: readonly FieldName[] = ["answer_hash", "recut_key"];
export const SIDE_TABLE_FIELDS: readonly FieldName[] = [
  "id",
  "category",
  "truth",
  "cluster",
  "system",
  ...SHEET_FIELDS,
];

/** What a judge may be shown of a row. */
export const ITEM_FIELDS: readonly FieldName[] = ["id", "category", "cluster", "context", "answer"];

function dropReferenceKeys<Setting>(setting: Setting): Setting {
  if (!isRecord(setting)) return setting;
  return Object.fromEntries(Object.entries(setting).filter(([key]) => !/^reference(\.|$)/.test(key))) as Setting;
}

/** The same options, for files among which there is no run of the trusted judge. */
export function withoutReferenceSide(options: ReadOptions): ReadOptions {
  return Object.fromEntries(
    Object.entries(readingIn(options)).map(([name, value]) => [name, dropReferenceKeys(value)]),
  );
}

export function readingIn(options: ReadOptions): ReadOptions {
  const names = Object.keys(READ_OPTIONS) as (keyof ReadOptions)[];
  return Object.fromEntries(names.flatMap((name) => (options[name] === undefined ? [] : [[name, options[name]]])));
}

export function readingFlags(options: ReadOptions): string[] {
  return toFlags(readingIn(options));
}
