import { InputError } from "../../base/input-error.js";
import type { InputFile } from "../files/input-file.js";

/** By how their text starts. Each would otherwise be taken for a CSV in the wrong encoding. */
const BINARY_FORMATS: readonly (readonly [starts: readonly string[], refusal: string])[] = [
  [
    ["ARROW1\0\0", "FEA1\0\0\0\0"],
    "is a Feather (Arrow) file. Save it as Parquet, as pandas' read_feather(…).to_parquet(…) does.",
  ],
  [["SQLite format 3\0"], "is an SQLite database. Export its rows as CSV or JSON."],
];

/** Office keeps both an encrypted workbook and an .xls in this container. */
const COMPOUND_FILE = "\xd0\xcf\x11\xe0";

/** An object that closes at the start of a line, and another right after it, is neither JSON nor JSONL. */
export function refusePrettyObjects(name: string, text: string): void {
  if (!/^\s*\{\r?\n/.test(text) || !/\n\}\s*\{/.test(text)) return;
  throw new InputError(
    `${name} holds one JSON object after another, each over several lines, as jq prints them. Put each on one line with: jq -c .`,
  );
}

/** Throws for a file that is plainly in a format which nothing here reads, with the way to one that is. */
export function refuseUnreadFormat({ name, magic, head }: InputFile): void {
  if (magic === COMPOUND_FILE)
    throw new InputError(
      `${name} is a workbook with a password, or an old .xls. Save it as .xlsx with no password, or as CSV.`,
    );
  const refusal = BINARY_FORMATS.find(([starts]) => starts.some((start) => head.startsWith(start)))?.[1];
  if (refusal) throw new InputError(`${name} ${refusal}`);
  refusePrettyObjects(name, head);
}
