import { flag, type OptionsOf, under } from "../../base/option-specs.js";
import { REST } from "../../base/options.js";
import { named, sidedExpression } from "../../base/parsers.js";
import type { BySide } from "./sides.js";

/** How a file's bytes become records. */
export const FILE_OPTIONS = under("Reading:", {
  encoding: flag<BySide<string>>(
    "<[side=]name>",
    "for text that is not UTF-8",
    named(String, { example: "candidate=windows-1252", bareName: REST }),
  ),
  format: flag("<name>", "overrides the format that is recognised"),
});
export type FileOptions = OptionsOf<typeof FILE_OPTIONS>;

/** How a file's records become rows with fields. */
export const FIELD_OPTIONS = under("Reading:", {
  rows: flag<BySide<string>>(
    "<[side=]expr>",
    "JMESPath that gives the rows of each line, table row or JSON document",
    sidedExpression,
  ),
  derive: flag<Readonly<Record<string, string>>>(
    "<[side.]column=expr>",
    "adds a column to each row, by JMESPath",
    named(String, { example: "verdict=grades[0].passed" }),
  ),
  fields: flag<Readonly<Record<string, string>>>(
    "<[side.]name=path>",
    "where a field is: a.b.0 reaches inside, a+b is a composite, nothing means none",
    named(String, { example: "id=item_id" }),
  ),
  ...FILE_OPTIONS,
});
export type FieldOptions = OptionsOf<typeof FIELD_OPTIONS>;
