import { count } from "../base/words.js";
import { type TableBlock, type TableCell, type TableColumn, textOf, toneOf } from "./blocks.js";
import { classes, escapeHtml, textHtml } from "./html-text.js";
import { measureColumns } from "./text-width.js";

/** A longer table scrolls. */
export const MOST_ROWS_IN_VIEW = 30;
const WIDEST_ON_ONE_LINE = 30;
/** A quotation past either of these shows its first lines, and the rest on a click. */
const LONG_QUOTATION = { columns: 300, lines: 4 };

/** A user's own paragraphs, which take their direction from their own first letter. */
function quotationHtml(text: string): string {
  const html = `<span dir="auto">${escapeHtml(text)}</span>`;
  const isLong = measureColumns(text) > LONG_QUOTATION.columns || text.split("\n").length > LONG_QUOTATION.lines;
  return isLong ? `<details><summary>${html}</summary></details>` : html;
}

function cellHtml(cell: TableCell, { kind }: TableColumn, namesRow: boolean, attributes: string): string {
  const text = textOf(cell);
  const length = kind === "name" && (measureColumns(text) <= WIDEST_ON_ONE_LINE ? "short" : "lengthy");
  const content = kind === "quotation" && text ? quotationHtml(text) : textHtml(text);
  const rest = `${attributes}${classes(kind, toneOf(cell), length)}`;
  return namesRow ? `<th scope="row"${rest}>${content}</th>` : `<td${rest}>${content}</td>`;
}

/** A row that two cells name, such as a comparison and a slice. A phone shows both in the column that stays in view. */
function isNamedTwice({ columns, rows }: TableBlock): boolean {
  return columns.length > 4 && columns[1]?.kind === "name" && !rows.some(({ cells }) => toneOf(cells[1]));
}

/** A table of quotations is set as one card for each row, in which every cell shows its own heading. */
export function tableHtml(block: TableBlock): string {
  const { label, columns, rows } = block;
  const isCards = columns.some(({ kind }) => kind === "quotation");
  const [isLong, hasTwoNames] = [rows.length > MOST_ROWS_IN_VIEW, !isCards && isNamedTwice(block)];
  const addSecondName = (index: number, name: TableCell = ""): string =>
    index === 0 && hasTwoNames ? ` data-also="${escapeHtml(textOf(name))}"` : "";
  const head = columns.map(
    (column, index) =>
      `<th scope="col"${addSecondName(index, columns[1]?.label)}${classes(column.kind === "figure" && "figure")}>${textHtml(column.label)}</th>`,
  );
  const body = rows.map(({ cells, emphasis }) => {
    const own = columns.map((column, index) => {
      const heading = isCards ? ` data-label="${escapeHtml(column.label)}"` : addSecondName(index, cells[1]);
      return cellHtml(cells[index] ?? "", column, index === 0, heading);
    });
    return `<tr${classes(emphasis && "emphasis")}>${own.join("")}</tr>`;
  });
  const isSlim = columns.length <= 3 && !isCards && !columns.some(({ kind }) => kind === "prose");
  const style = classes("table", isSlim && "slim", isLong && "long", isCards && "cards");
  const remark = isLong ? `<p class="note scrolls">Scroll the table for all ${count(rows.length)} rows.</p>` : "";
  return `<div${style} role="group" tabindex="0" aria-label="${escapeHtml(label)}"><table>\n<thead><tr>${head.join("")}</tr></thead>\n<tbody>\n${body.join("\n")}\n</tbody></table></div>${remark}`;
}
