import { InputError } from "../../base/input-error.js";
import { list, plural, quote } from "../../base/words.js";
import { type Format, orDamaged, type RecordSink } from "./format.js";
import { buildRecordMaker, findHeader, HEADER_SEARCH_ROWS } from "./table-layout.js";
import type { Sheet } from "./xlsx-sheet.js";
import { readSheets } from "./xlsx-workbook.js";
import { type Member, withMembers } from "./zip.js";

const KIND = "an Excel workbook";

interface Table {
  readonly name: string;
  readonly sheet: Sheet;
  readonly header: { index: number; score: number };
}

function findTable(name: string, sheet: Sheet, sink: RecordSink): Table {
  const topRows = sheet.rows.slice(0, HEADER_SEARCH_ROWS).map((_row, index) => sheet.cellsAt(index));
  return { name, sheet, header: findHeader(topRows, sink) };
}

function warnOfUncalculated(fileName: string, { name, sheet, header }: Table, sink: RecordSink): void {
  const titles = sheet.cellsAt(header.index);
  const wanted = new Set(sheet.columns.filter((_column, at) => sink.wants(String(titles[at] ?? ""))));
  const lost = sheet.uncalculated.filter(({ column }) => wanted.has(column));
  if (lost.length === 0) return;
  sink.warn(
    `${fileName}, sheet ${quote(name)}: ${plural(lost.length, "formula has", "formulas have")} no saved value and ` +
      `read as empty, first in ${lost[0]?.address}. Open the workbook in a spreadsheet, recalculate it and save it again.`,
  );
}

function takeRows(fileName: string, { name, sheet, header }: Table, sink: RecordSink): void {
  sheet.fillMergedBelow(header.index);
  const named: RecordSink = {
    ...sink,
    take: (record, place) => sink.take({ sheet: name, ...(record as object) }, place),
  };
  const takeCells = buildRecordMaker(fileName, "row", header.index, named, sheet.columns);
  for (const [index, row] of sheet.rows.entries()) takeCells(sheet.cellsAt(index), row);
}

/** Any zip starts as a workbook does. */
function refuseOtherZip(fileName: string, members: readonly Member[]): never {
  const names = members.map(({ name }) => name).filter((name) => !name.endsWith("/"));
  const remedy = names.some((name) => name === "content.xml" || name === "xl/workbook.bin")
    ? "Save it as .xlsx or CSV."
    : "Unpack it, and name a file or the folder.";
  throw new InputError(`${fileName} is a zip archive of ${list(names, 3, quote)}, not ${KIND}. ${remedy}`);
}

/** Each sheet that has the wanted columns is a run, under the key `sheet`. */
export const xlsx: Format = {
  name: "xlsx",
  unit: "row",
  runKeys: ["sheet"],
  read: (file, sink) =>
    withMembers(file, KIND, async (members) => {
      const sheets = (await orDamaged(file, KIND, () => readSheets(members))) ?? refuseOtherZip(file.name, members);
      const tables = [...sheets].map(([name, sheet]) => findTable(name, sheet, sink));
      const best = Math.max(...tables.map(({ header }) => header.score));
      for (const table of tables.filter(({ header }) => header.score >= Math.min(best, 3))) {
        warnOfUncalculated(file.name, table, sink);
        takeRows(file.name, table, sink);
      }
    }),
};
