import { Readable } from "node:stream";
import { zipSync } from "fflate";
import readWorkbook from "read-excel-file/node";
import { plural, quote } from "../words.js";
import { type Format, orDamaged } from "./format.js";
import { layoutsOf, positionOf } from "./sheet-layout.js";
import { findHeader, tableRows } from "./table-rows.js";
import { withMembers } from "./zip.js";

const KIND = "an Excel workbook";

/** A value that is merged down a column, as a category often is, belongs to each of those rows. */
function fillMerged(data: unknown[][], ranges: readonly string[], headerIndex: number): void {
  for (const range of ranges) {
    const [first = "", last = first] = range.split(":");
    const [[top, column], [bottom]] = [positionOf(first), positionOf(last)];
    if (top <= headerIndex) continue;
    for (const cells of data.slice(top + 1, bottom + 1))
      if (column < cells.length && cells.some((cell) => cell !== null)) cells[column] = data[top]?.[column];
  }
}

/** Each sheet that has the wanted columns is a run, under the key `sheet`. */
export const xlsx: Format = {
  name: "xlsx",
  unit: "row",
  runKeys: ["sheet"],
  async read(file, sink) {
    // The workbook reader checks no checksum and trusts any stated size, so it gets only parts that passed both.
    const parts = new Map<string, Buffer>();
    await withMembers(file, KIND, async (members) => {
      for (const { name, read } of members) if (/\.(xml|rels)$/.test(name)) parts.set(name, await read());
    });
    const layouts = await orDamaged(file, KIND, () => layoutsOf(parts));
    const checked = zipSync(Object.fromEntries(parts), { level: 0 });
    const workbook = await orDamaged(file, KIND, () => readWorkbook(Readable.from([checked]), { trim: false }));
    // A sheet that is only a chart has no data.
    const sheets = workbook.map(({ sheet, data = [] }) => ({ sheet, data, header: findHeader(data, sink) }));
    const best = Math.max(...sheets.map(({ header }) => header.score));
    for (const { sheet, data, header } of sheets.filter((other) => other.header.score >= Math.min(best, 3))) {
      const { merged = [], uncalculated = [] } = layouts.get(sheet) ?? {};
      fillMerged(data, merged, header.index);
      const lost = uncalculated.filter((cell) => sink.wants(String(data[header.index]?.[positionOf(cell)[1]] ?? "")));
      if (lost.length > 0) {
        sink.warn(
          `${file.name}, sheet ${quote(sheet)}: ${plural(lost.length, "formula has", "formulas have")} no saved value and ` +
            `read as empty, first in ${lost[0]}. Open the workbook in a spreadsheet and save it again.`,
        );
      }
      const named = {
        ...sink,
        take: (record: unknown, place: number) => sink.take({ sheet, ...(record as object) }, place),
      };
      const takeCells = tableRows(file.name, "row", header.index, named);
      for (const [index, cells] of data.entries()) takeCells(cells, index + 1);
    }
  },
};
