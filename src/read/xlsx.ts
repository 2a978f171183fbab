import readWorkbook from "read-excel-file/node";
import { type Format, orDamaged } from "./format.js";
import { findHeader, tableRows } from "./table-rows.js";
import { withMembers } from "./zip.js";

const KIND = "an Excel workbook";

/** Each sheet that has the wanted columns is a run, under the key `sheet`. */
export const xlsx: Format = {
  name: "xlsx",
  unit: "row",
  runKeys: ["sheet"],
  async read(file, sink) {
    // The workbook reader sets no limit and checks no checksum, so each part is tried first.
    await withMembers(file, KIND, async (members) => {
      for (const member of members) if (/\.(xml|rels)$/.test(member.name)) await member.read();
    });
    const workbook = await orDamaged(file, KIND, () => readWorkbook(file.path, { trim: false }));
    const sheets = workbook.map((sheet) => ({ ...sheet, header: findHeader(sheet.data, sink) }));
    const best = Math.max(...sheets.map(({ header }) => header.score));
    for (const { sheet, data, header } of sheets.filter((other) => other.header.score >= Math.min(best, 3))) {
      const named = {
        ...sink,
        take: (record: unknown, place: number) => sink.take({ sheet, ...(record as object) }, place),
      };
      const takeCells = tableRows(file.name, "row", header.index, named);
      for (const [index, cells] of data.entries()) takeCells(cells, index + 1);
    }
  },
};
