/** What a spreadsheet would run as a formula. Papa Parse's own pattern misses one that spans lines. */
export const FORMULA = /^(\s*[=+\-@＝＋－＠]|[\t\r])/;

/** A cell of a CSV file that recut wrote, without the apostrophe that keeps a spreadsheet from running it. */
export function unguard(cell: unknown): unknown {
  return typeof cell === "string" && cell[0] === "'" && FORMULA.test(cell.slice(1)) ? cell.slice(1) : cell;
}
