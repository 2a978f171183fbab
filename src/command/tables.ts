import { InputError } from "../base/input-error.js";
import { isRecord, omit } from "../base/objects.js";
import type { ResultOf } from "../base/result.js";
import { quote, suggest } from "../base/words.js";
import type { Command, Table } from "./command.js";

export type FlatRow = Record<string, string | number | boolean | null>;

/** `cost: { twoStage }` becomes `costTwoStage`, and an interval two columns, ending in `Low` and `High`. */
function flatEntries(value: unknown, name: string): [string, FlatRow[string]][] {
  const under = (key: string): string => (name ? name + key.replace(/^./, (letter) => letter.toUpperCase()) : key);
  // A matrix has no place in a row.
  if (name === "confusion") return [];
  if (isRecord(value)) return Object.entries(value).flatMap(([key, part]) => flatEntries(part, under(key)));
  if (!Array.isArray(value)) return [[name, (value ?? null) as FlatRow[string]]];
  if (/(interval|bounds)$/i.test(name)) return flatEntries({ low: value[0], high: value[1] }, name);
  return value.some(isRecord) ? [] : [[name, value.join(", ")]];
}

/** Every row gets every column, in one order, and an object that is null leaves no column of its own. */
export function flatRows(rows: readonly object[]): FlatRow[] {
  const flat = rows.map((row) => new Map(flatEntries(row, "")));
  const parents = new Set(
    rows.flatMap((row) =>
      Object.entries(row).flatMap(([key, value]) => (typeof value === "object" && value ? key : [])),
    ),
  );
  const columns = new Set<string>();
  for (const row of flat)
    for (const [column, value] of row) if (value !== null || !parents.has(column)) columns.add(column);
  return flat.map((row) => Object.fromEntries([...columns].map((column) => [column, row.get(column) ?? null])));
}

/** One of a result's tables, by default its main one, as flat rows. */
export function pickTable(command: Command, result: ResultOf<string>, name?: string): FlatRow[] {
  const own = command.tables?.(result) ?? {};
  const lists = Object.entries({ ...omit(result, "inputs"), inputs: result.inputs } as object).filter(
    ([key, value]) => key !== "warnings" && !(key in own) && Array.isArray(value) && value.every(isRecord),
  );
  const tables = new Map<string, Table>([...Object.entries(own), ...lists]);
  const table = tables.get(name ?? [...tables.keys()][0] ?? "");
  if (!table)
    throw new InputError(`This result has no table ${quote(name)}. ${suggest(name ?? "", [...tables.keys()])}`);
  return flatRows(typeof table === "function" ? table() : table);
}
