/** How pandas, R, SQL and spreadsheets write a missing value into a table. */
const MISSING = /^(|nan|null|none|na|n\/a|#n\/a|<na>|\\n)$/i;

export function isMissing(value: unknown): boolean {
  if (typeof value === "string") return MISSING.test(value.trim());
  return value === undefined || value === null || Number.isNaN(value);
}

/** Unlike `isMissing`, this leaves "None" and "NA" alone: beside other text they may be labels. */
export function isBlank(value: unknown): boolean {
  return value === null || value === undefined || (typeof value === "string" && value.trim() === "");
}
