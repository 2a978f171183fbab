import { Readable } from "node:stream";
import Papa from "papaparse";
import type { InputError } from "../../base/input-error.js";
import { countLineEnds, type InputFile } from "../files/input-file.js";
import { LIMITS, ROW_TOO_LONG } from "../files/limits.js";
import { errorAt } from "../files/place.js";
import type { Format, RecordSink } from "./format.js";
import { buildRecordMaker, findHeader, HEADER_SEARCH_ROWS } from "./table-layout.js";

const SEPARATORS = [",", ";", "\t", "|"];

function detectNewline(head: string): "\n" | "\r" {
  return /^[^\n"]*\r[^\n]/.test(head) || (head.includes("\r") && !head.includes("\n")) ? "\r" : "\n";
}

/** Excel's `sep=` line decides; otherwise the separator is the one under which a header appears. */
function findLayout(head: string, sink: RecordSink): { delimiter: string; index: number; score: number } {
  const declared = /^"?sep=(.)"?\s*[\r\n]/i.exec(head)?.[1];
  return (declared ? [declared] : SEPARATORS)
    .map((delimiter) => ({
      delimiter,
      ...findHeader(
        Papa.parse<string[]>(head, { delimiter, newline: detectNewline(head), preview: HEADER_SEARCH_ROWS }).data,
        sink,
      ),
    }))
    .reduce((best, layout) => (layout.score > best.score ? layout : best));
}

/** TSV is often written with no quoting. A value that begins with a quote then swallows the rows up to the next one. */
function holdsWholeRows(cells: readonly string[], innerLines: number): boolean {
  return cells.length > 1 && cells.join("").split("\t").length - 1 === innerLines * (cells.length - 1);
}

async function readCsv(file: InputFile, sink: RecordSink): Promise<void> {
  const { delimiter, index, score } = findLayout(file.head, sink);
  if (score < 3) sink.refuseExport(file);
  const newline = detectNewline(file.head);
  const takeCells = buildRecordMaker(file.name, "line", index, sink);
  let line = 1;
  let sinceLastRow = 0;
  let rowStart = 0;
  let hasWarned = false;
  const rowTooLong = (): InputError => errorAt(file.name, "line", line, `${ROW_TOO_LONG}. Is a quote left open?`);

  // The parser starts an unfinished row again with every chunk, so chunks grow with the row to keep that linear.
  async function* chunks(): AsyncGenerator<string> {
    let held = "";
    for await (const text of file.text()) {
      held += text;
      if (held.length < sinceLastRow) continue;
      if (sinceLastRow > LIMITS.rowCharacters) throw rowTooLong();
      sinceLastRow += held.length;
      yield held;
      held = "";
    }
    if (held) yield held;
  }

  const stream = Readable.from(chunks(), { highWaterMark: 1 });
  await new Promise<unknown>((complete, error) => {
    Papa.parse<string[]>(stream, {
      delimiter,
      newline,
      complete,
      error,
      step({ data, errors, meta }) {
        // A row can pass the limit and end within one chunk. The cursor stands after its line end.
        if (meta.cursor - rowStart > LIMITS.rowCharacters + "\r\n".length) throw rowTooLong();
        rowStart = meta.cursor;
        if (errors.length > 0) {
          const fault = errors.some(({ code }) => code === "InvalidQuotes")
            ? "text follows a closing quote. Double each quote inside a quoted value"
            : "a quote is never closed. The file may be cut off: mend or delete the row";
          throw errorAt(file.name, "line", line, `${fault}.`);
        }
        // Splitting at LF, and dropping a CR before it, also reads a file that mixes the two endings.
        if (data.at(-1)?.endsWith("\r")) data.push((data.pop() as string).slice(0, -1));
        takeCells(data, line);
        sinceLastRow = 0;
        let innerLines = 0;
        for (const cell of data) innerLines += countLineEnds(cell);
        if (delimiter === "\t" && innerLines > 0 && !hasWarned && holdsWholeRows(data, innerLines)) {
          hasWarned = true;
          sink.warn(
            `${file.name}, line ${line}: a quoted value spans ${innerLines + 1} lines that each look like a row, and is read ` +
              "as one. If the file was written without quoting, save it again as CSV or JSONL.",
          );
        }
        line += 1 + innerLines;
      },
    });
  }).finally(() => stream.destroy());
}

export const csv: Format = { name: "csv", unit: "line", read: readCsv };
