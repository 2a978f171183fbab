import { isRecord } from "../../base/objects.js";
import type { Native } from "../../io/records/harness.js";

export interface Column {
  /** As `fields` takes it. */
  readonly path: string;
  /** The path in lower case, with one space between its words: "judge is correct". */
  readonly words: string;
  /** One for each row. */
  readonly values: readonly unknown[];
}

const DEEPEST = 4;
const MOST_INNER_KEYS = 50;

/** A message shows these as codes, so a name that has one could not be copied from it. */
export function isPrintable(name: string): boolean {
  return !/[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/u.test(name);
}

function splitWords(path: string): string {
  const spaced = path.replace(/(?<=\p{Ll})(?=\p{Lu})/gu, " ").replace(/[^\p{L}\p{N}]+/gu, " ");
  return spaced.trim().toLowerCase();
}

/** The rows' columns and what lies inside them, each before its own parts. */
export function listNestedColumns(rows: readonly Native[]): Column[] {
  const valuesAt = new Map<string, unknown[]>();
  function collect(path: string, value: unknown, row: number, depth: number): void {
    const values = valuesAt.get(path) ?? [];
    valuesAt.set(path, values);
    values[row] = value;
    // Of several items in a list, the first is no more the row's than the others.
    const hasParts = depth < DEEPEST && (Array.isArray(value) ? value.length === 1 : isRecord(value));
    const parts = hasParts ? Object.entries(value as object).slice(0, MOST_INNER_KEYS) : [];
    for (const [key, part] of parts) collect(`${path}.${key}`, part, row, depth + 1);
  }
  for (const [row, record] of rows.entries()) for (const key in record) collect(key, record[key], row, 1);
  return [...valuesAt]
    .filter(([path, values]) => path !== "" && isPrintable(path) && Object.keys(values).length >= rows.length / 2)
    .map(([path, values]) => ({ path, words: splitWords(path), values: rows.map((_record, row) => values[row]) }));
}

/** A row's number names no question, and grades none. */
export function countsRows({ values }: Column): boolean {
  return [0, 1].some((start) => values.every((value, row) => String(value) === String(start + row)));
}
