import { InputError } from "../base/input-error.js";
import { requireCounts, sum } from "./counts.js";

export type CountTable = readonly (readonly number[])[];

function requireSquare(caller: string, table: CountTable): void {
  if (table.some((row) => row.length !== table.length)) throw new InputError(`${caller} takes a square table.`);
  for (const row of table) requireCounts(caller, row);
}

/**
 * Cohen's (1960) unweighted kappa, from a square table of counts with one grader on each axis.
 * Null where chance alone would agree on every row, and for an empty table.
 * @example
 * cohenKappa([[20, 5], [10, 15]]); // 0.4
 */
export function cohenKappa(table: CountTable): number | null {
  requireSquare("cohenKappa", table);
  const total = sum(table.flat());
  const agreed = sum(table.map((row, label) => row[label] ?? 0));
  const chance = sum(table.map((row, label) => sum(row) * sum(table.map((other) => other[label] ?? 0))));
  return chance === total ** 2 ? null : (agreed * total - chance) / (total ** 2 - chance);
}

/**
 * Cohen's (1968) kappa with quadratic weights, for ordered verdicts: a miss by two steps counts four times a miss by one.
 * The table has a row and a column for every step, used or not. Null where chance alone would never miss.
 * @example
 * weightedKappa([[8, 2, 0], [1, 6, 1], [0, 2, 5]]); // 0.808
 */
export function weightedKappa(table: CountTable): number | null {
  requireSquare("weightedKappa", table);
  const rowTotals = table.map(sum);
  const columnTotals = table.map((_, column) => sum(table.map((row) => row[column] ?? 0)));
  let [observed, byChance] = [0, 0];
  for (const [row, counts] of table.entries()) {
    for (const [column, rows] of counts.entries()) {
      const weight = (row - column) ** 2;
      observed += weight * rows;
      byChance += weight * (rowTotals[row] as number) * (columnTotals[column] as number);
    }
  }
  return byChance === 0 ? null : 1 - (observed * sum(rowTotals)) / byChance;
}
