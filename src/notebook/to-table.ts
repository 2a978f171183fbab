import { type ColumnTable, from } from "arquero";
import { pickTable } from "../command/tables.js";
import { findCommand, type Result } from "../results/view.js";

// biome-ignore lint/suspicious/noExplicitAny: a verb can add any column, and `unknown` would need a cast at each use.
type Row = Record<string, any>;

/** Arquero types a row as `object`, of which no column can be read. */
export interface ResultTable extends ColumnTable {
  objects(...options: Parameters<ColumnTable["objects"]>): Row[];
  object(row?: number): Row;
  [Symbol.iterator](): Iterator<Row>;
}

/**
 * A result's main table, or another of its lists by name, as an Arquero table. It is whole, or it throws.
 * @example
 * toTable(plan({ target: 0.99, errors: 2 })).array("rows"); // [299, 473, 628]
 */
export function toTable(result: Result, name?: string): ResultTable {
  return from(pickTable(findCommand(result), result, name)) as ResultTable;
}
