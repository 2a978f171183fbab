import { inspect } from "node:util";
import { isRecord } from "../base/objects.js";
import { count } from "../base/words.js";
import { dateText } from "../io/formats/date-text.js";
import { type Blocks, note, table } from "../report/blocks.js";
import { UNDEFINED } from "../report/numbers.js";

const MOST_ROWS = 30;

/** A number of so few digits was typed or counted, and a longer one is the tail of a division. */
const MOST_EXACT_DIGITS = 8;

/** Rounding keeps six digits and the cents, and never makes a number look whole, as 0.99999991 would. */
function writeNumber(value: number): string {
  if (Number.isInteger(value)) return String(value);
  const exact = Number(value.toPrecision(15));
  if (exact === Number(value.toPrecision(MOST_EXACT_DIGITS))) return String(exact);
  const rounded = Number(Math.abs(value) < 1e4 ? value.toPrecision(6) : value.toFixed(2));
  return String(Number.isInteger(rounded) ? exact : rounded);
}

function writeValue(value: unknown): string {
  if (value === null || value === undefined) return UNDEFINED;
  if (typeof value === "number") return writeNumber(value);
  if (value instanceof Date) return Number.isNaN(value.getTime()) ? String(value) : dateText(value);
  if (Array.isArray(value)) return `[${value.map(writeValue).join(", ")}]`;
  return typeof value === "object" ? inspect(value, { breakLength: Infinity }) : String(value);
}

/** A date or a map has no keys of its own, and so is one value. */
function hasColumns(value: unknown): value is Record<string, unknown> {
  return isRecord(value) && !ArrayBuffer.isView(value) && Object.keys(value).length > 0;
}

/** `cost: { saving }` becomes the column `cost.saving`. An object that holds itself stays one value. */
function listCells(value: unknown, path: readonly string[], holders: readonly unknown[]): [string, unknown][] {
  if (!hasColumns(value) || holders.includes(value)) return [[path.join(".") || "value", value]];
  return Object.entries(value).flatMap(([key, part]) => listCells(part, [...path, key], [...holders, value]));
}

/** A user's own rows as a table. Unlike a result's flat rows, it leaves out no value, whatever its kind. */
export function rowBlocks(all: readonly unknown[]): Blocks {
  if (all.length === 0) return [note("No rows.")];
  const rows = all.slice(0, MOST_ROWS).map((row) => new Map(listCells(row, [], [])));
  const names = [...new Set(rows.flatMap((row) => [...row.keys()]))];
  const isNullParent = (name: string): boolean =>
    names.some((other) => other.startsWith(`${name}.`)) && rows.every((row) => (row.get(name) ?? null) === null);
  const columns = names
    .filter((name) => !isNullParent(name))
    .map((name) => {
      const isFigure = rows.some((row) => ["number", "bigint"].includes(typeof row.get(name)));
      return [name, (row: Map<string, unknown>) => writeValue(row.get(name)), isFigure ? "figure" : "name"] as const;
    });
  return [
    table("Table", rows, columns),
    note(all.length > rows.length && `The first ${rows.length} of ${count(all.length)} rows.`),
  ];
}
