import Papa from "papaparse";
import { FORMULA } from "./formula-guard.js";

/** Text that looks like a formula gets a leading apostrophe. The byte-order mark tells Excel that the file is UTF-8. */
export function csvText(rows: readonly Readonly<Record<string, unknown>>[], columns?: readonly string[]): string {
  const fields = columns ?? [...new Set(rows.flatMap(Object.keys))];
  const data = [fields, ...rows.map((row) => fields.map((field) => row[field] ?? ""))];
  return `\ufeff${Papa.unparse(data as unknown[][], { escapeFormulae: FORMULA })}\r\n`;
}
