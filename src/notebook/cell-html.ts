// Blocks as the HTML that survives in a notebook. JupyterLab drops style sheets from a notebook that is not yet trusted,
// and its default export prints as text every tag but div, table, tr, td and a few others: even p and th. So this has
// only those tags, and no colour, which leaves the theme in charge. The classes are the reports', for recut's own export.

import { count } from "../base/words.js";
import { type Block, type TableBlock, type TableCell, type TableColumn, textOf, toneOf } from "../report/blocks.js";
import { MOST_ROWS_IN_VIEW } from "../report/html-table.js";
import { classes, escapeHtml, proseHtml } from "../report/html-text.js";

const CELL_STYLES: Readonly<Record<TableColumn["kind"], string>> = {
  name: "text-align:left",
  code: "text-align:left",
  prose: "text-align:left;white-space:pre-wrap",
  quotation: "text-align:left;white-space:pre-wrap",
  figure: "text-align:right;white-space:nowrap",
};

function paragraphHtml(className: string, html: string, style: string = ""): string {
  return `<div class="${className}" style="margin:8px 0;${style}">${html}</div>`;
}

function boldHtml(text: string): string {
  return `<strong>${escapeHtml(text)}</strong>`;
}

function cellHtml(cell: TableCell, { kind }: TableColumn, isBold: boolean): string {
  const content = (isBold ? boldHtml : escapeHtml)(textOf(cell));
  return `<td${classes(kind, toneOf(cell))} style="${CELL_STYLES[kind]}">${content}</td>`;
}

function tableHtml({ columns, rows }: TableBlock): string {
  const head = columns.map(
    ({ label, kind }) =>
      `<td role="columnheader" style="text-align:${kind === "figure" ? "right" : "left"}">${boldHtml(label)}</td>`,
  );
  const body = rows.map(({ cells, emphasis = false }) =>
    columns.map((column, index) => cellHtml(cells[index] ?? "", column, emphasis)),
  );
  const lines = [head, ...body].map((cells) => `<tr>${cells.join("")}</tr>`);
  const isLong = rows.length > MOST_ROWS_IN_VIEW;
  const table = `<div class="table" style="overflow:auto${isLong ? ";max-height:480px" : ""}"><table>\n${lines.join("\n")}\n</table></div>`;
  return isLong ? table + paragraphHtml("note", `The table has ${count(rows.length)} rows.`) : table;
}

export function plainBlockHtml(block: Exclude<Block, { kind: "charts" }>): string {
  switch (block.kind) {
    case "table":
      return tableHtml(block);
    case "figures": {
      const items = block.figures.map(
        ({ label, value, detail }) =>
          `<li>${escapeHtml(label)}: ${boldHtml(value)}${detail && ` (${escapeHtml(detail)})`}</li>`,
      );
      return `<ul>${items.join("")}</ul>`;
    }
    case "subheading":
      return paragraphHtml("heading", boldHtml(block.text));
    case "code":
      return `<pre>${escapeHtml(block.text)}</pre>`;
    case "warning":
      return paragraphHtml("warning", `${boldHtml("Warning.")} ${proseHtml(block.text)}`);
    case "finding":
      return paragraphHtml(`finding ${block.tone ?? ""}`.trim(), proseHtml(block.text), "font-size:1.15em");
    case "status":
      return paragraphHtml(`status ${block.tone ?? ""}`.trim(), `<strong>${proseHtml(block.text)}</strong>`);
    default:
      return paragraphHtml(block.kind, proseHtml(block.text));
  }
}

/** MathJax takes what lies between two dollar signs for a formula. JupyterLab has its version 3, and the export 2. */
export function withoutMath(html: string): string {
  return `<div class="mathjax_ignore tex2jax_ignore">\n${html}\n</div>`;
}
