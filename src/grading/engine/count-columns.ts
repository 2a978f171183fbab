import type { FieldName } from "../read/options.js";

// The table of counts that the query gives, and that stand-ins are made from. A run's columns start with its side.

/** Stored output names the version that it is of. Version 2 adds `total_id` and `WITHHELD`, and drops the text of errors. */
export const QUERY_VERSION = 2;

/** Compared with the reference's, and never given out. */
export const COMPARED_FIELDS: readonly FieldName[] = ["answer", "context", "question_hash"];

/** Added up, in picodollars, where they are plain numbers. Every other field is grouped by its raw value, as JSON. */
export const SUMMED_FIELDS: readonly FieldName[] = ["cost", "first_cost", "reference_cost"];

/** Stands in a summed field's column where its `_sum` has the amount. It is no JSON, so no raw value reads the same. */
export const SUMMED = "sum";

/** Those that may hold a judge's whole reply. */
export const VERDICT_FIELDS: readonly FieldName[] = [
  "verdict",
  "first_verdict",
  "audit_verdict",
  "truth",
  "probability",
  "pass_probability",
];

/** The JSON of a value that may be a reply: an object, also in a list or in text, or a text too long for a label. */
export const MAY_BE_REPLY = '^"?(\\[ ?)?\\{|^"[^\\[].{81}|"[^"]{81}';

/** Stands for such a value in a warehouse's output. Like `SUMMED`, it is no JSON. */
export const WITHHELD = "withheld";

/** How a compared text stands to the reference's. `unknown` is a number or an object that may only be spelt otherwise. */
export type TextMatch = "same" | "spacing" | "other" | "unknown";

/** What a run has of a question. Null is no row. */
export type Presence = "once" | "repeated" | "no id" | "odd id";

export function presenceColumn(side: string): string {
  return `in_${side}`;
}
