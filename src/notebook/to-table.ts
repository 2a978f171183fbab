import { type ColumnTable, from } from "arquero";
import { tableOf } from "../views/tables.js";
import type { Result } from "../views/view.js";

export function toTable(result: Result, name?: string): ColumnTable {
  return from(tableOf(result, name));
}
