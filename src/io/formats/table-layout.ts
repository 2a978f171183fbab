import { isBlank } from "../../base/missing.js";
import { plural, quote } from "../../base/words.js";
import { errorAt, type Unit } from "../files/place.js";
import { type RecordSink, showFault } from "./format.js";

/** How far down a header may stand, under titles and notes. */
export const HEADER_SEARCH_ROWS = 50;

/** The header is the row that names the most wanted columns; failing any, the first of the widest. */
export function findHeader(rows: readonly (readonly unknown[])[], sink: RecordSink): { index: number; score: number } {
  let best = { index: 0, score: -1 };
  for (const [index, cells] of rows.slice(0, HEADER_SEARCH_ROWS).entries()) {
    const names = cells.filter((cell) => !isBlank(cell)).map(String);
    const wanted = new Set(names.filter((name) => sink.wants(name))).size;
    // A cell such as "error" beside a number is data, and no lone name of a column.
    const isNamed = wanted > 1 || (wanted === 1 && names.every((name) => Number.isNaN(Number(name))));
    // pandas and R leave the header of their index empty, which makes it no narrower than the rows.
    const width = names.length + (names.length > 1 ? cells.findIndex((cell) => !isBlank(cell)) : 0);
    const score = isNamed ? wanted + 1 : 1 - 1 / (width + 1);
    if (score > best.score) best = { index, score };
  }
  return best;
}

/**
 * Turns a table's rows of cells, given in order, into records. It passes over titles, empty rows and repeated headers.
 * `columnNumbers` says where each cell stood, if empty columns were left out.
 */
export function buildRecordMaker(
  name: string,
  unit: Unit,
  headerIndex: number,
  sink: RecordSink,
  columnNumbers: readonly number[] = [],
): (cells: readonly unknown[], place: number) => void {
  let header: string[] | undefined;
  let width = 0;
  let index = -1;
  return (cells, place) => {
    index += 1;
    if (index < headerIndex || cells.every(isBlank)) return;
    if (!header) {
      header = cells.map((cell) => (isBlank(cell) ? "" : String(cell).trim()));
      width = header.findLastIndex((column) => column !== "") + 1;
      const twice = header.find((column, at) => sink.wants(column) && header?.indexOf(column) !== at);
      if (twice) throw errorAt(name, unit, place, `two columns are named ${quote(twice)}. Rename one.`);
      return;
    }
    if (header.every((column, at) => String(cells[at] ?? "").trim() === column)) return;
    if (cells.length < width || !cells.slice(header.length).every(isBlank)) {
      const remedy =
        cells.length < width
          ? "The row is cut off, or is a note: mend or delete it."
          : "A value that holds the separator, such as a decimal comma, needs quotes around it.";
      const row = showFault(cells.join(","), "the row", sink);
      throw errorAt(
        name,
        unit,
        place,
        `${row} has ${plural(cells.length, "cell")} under a header of ${width}. ${remedy}`,
      );
    }
    const record: Record<string, unknown> = {};
    for (let at = 0; at < width; at += 1) record[header[at] || `column ${columnNumbers[at] ?? at + 1}`] = cells[at];
    sink.take(record, place);
  };
}
