import { type Message, render } from "../base/message.js";
import { count } from "../base/words.js";
import {
  type Block,
  type Chart,
  type KeyFigure,
  type Section,
  type TableCell,
  type TableColumn,
  type Tone,
  textOf,
} from "./blocks.js";
import { toSvg, withOwnIds } from "./svg.js";
import { measureColumns } from "./text-width.js";

const ENTITIES: Readonly<Record<string, string>> = {
  "&": "&amp;",
  "<": "&lt;",
  ">": "&gt;",
  '"': "&quot;",
  "'": "&#39;",
};

export function escapeHtml(text: string): string {
  return text
    .replace(/[&<>"']/g, (character) => ENTITIES[character] ?? character)
    .replace(/[\u202a-\u202e\u2066-\u2069]/g, "\ufffd");
}

export function proseHtml(message: Message): string {
  return render(message, escapeHtml, (code) => `<code>${escapeHtml(code)}</code>`);
}

function classes(...names: (string | Tone | false | undefined)[]): string {
  const list = names.filter(Boolean).join(" ");
  return list ? ` class="${list}"` : "";
}

function cellHtml(cell: TableCell, column: TableColumn | undefined, isFirst: boolean): string {
  const [text, tone] = [textOf(cell), typeof cell === "string" ? undefined : cell.tone];
  const length = measureColumns(text) <= 30 ? "short" : "lengthy";
  const style = classes(column?.kind, tone, column?.kind === "name" && length);
  return isFirst ? `<th scope="row"${style}>${escapeHtml(text)}</th>` : `<td${style}>${escapeHtml(text)}</td>`;
}

function tableHtml({ label, columns, rows }: Extract<Block, { kind: "table" }>): string {
  const head = columns.map(
    (column) => `<th scope="col"${classes(column.kind === "figure" && "figure")}>${escapeHtml(column.label)}</th>`,
  );
  const body = rows.map(
    ({ cells, emphasis }) =>
      `<tr${classes(emphasis && "emphasis")}>${cells.map((cell, index) => cellHtml(cell, columns[index], index === 0)).join("")}</tr>`,
  );
  const isLong = rows.length > 30;
  const style = classes(
    "table",
    columns.length <= 3 && !columns.some(({ kind }) => kind === "prose") && "slim",
    isLong && "long",
  );
  return `<div${style} role="group" tabindex="0" aria-label="${escapeHtml(label)}"><table>\n<thead><tr>${head.join("")}</tr></thead>\n<tbody>\n${body.join("\n")}\n</tbody></table></div>${isLong ? `<p class="note scrolls">Scroll the table for all ${count(rows.length)} rows.</p>` : ""}`;
}

function keyFigureHtml({ label, value, detail, tone }: KeyFigure): string {
  return `<div><dt>${escapeHtml(label)}</dt><dd${classes("value", tone)}>${escapeHtml(value)}</dd><dd>${escapeHtml(detail)}</dd></div>`;
}

/** Gives the markup inside a chart's frame. */
export type Drawings = (chart: Chart) => string;

export function blockHtml(block: Block, drawings: Drawings): string {
  switch (block.kind) {
    case "finding":
    case "status":
      return `<p${classes(block.kind, block.tone)}>${proseHtml(block.text)}</p>`;
    case "figures":
      return `<dl class="figures">${block.figures.map(keyFigureHtml).join("")}</dl>`;
    case "subheading":
      return `<h3>${escapeHtml(block.text)}</h3>`;
    case "warning":
      return `<p class="warning"><strong>Warning.</strong> ${proseHtml(block.text)}</p>`;
    case "code":
      return `<pre><code>${escapeHtml(block.text)}</code></pre>`;
    case "table":
      return tableHtml(block);
    case "charts": {
      const figures = block.charts.map(
        (chart) =>
          `<figure${chart.marker ? ` data-marker="${escapeHtml(JSON.stringify(chart.marker))}"` : ""}><figcaption>${escapeHtml(chart.title)}</figcaption><div class="drawing" role="img" aria-label="${escapeHtml(chart.description)}">${drawings(chart)}</div></figure>`,
      );
      return `<div class="charts across-${Math.min(3, figures.length)}">${figures.join("\n")}</div>`;
    }
    default:
      return `<p${classes(block.kind === "note" && "note")}>${proseHtml(block.text)}</p>`;
  }
}

function sectionContent({ title, blocks }: Section, drawings: Drawings): string {
  return [
    ...(title === null ? [] : [`<h2>${escapeHtml(title)}</h2>`]),
    ...blocks.map((block) => blockHtml(block, drawings)),
  ].join("\n");
}

/** As a report's page has it: the detail is folded under its title. */
export function foldedContent(section: Section, drawings: Drawings): string {
  if (section.title === null || section.isOpen) return sectionContent(section, drawings);
  if (section.blocks.length === 0) return "";
  const body = sectionContent({ ...section, title: null }, drawings);
  return `<details class="fold"><summary><h2>${escapeHtml(section.title)}</h2></summary>\n${body}</details>`;
}

const PAGE_WIDTH = 920;
const PHONE_WIDTH = 350;

/** Draws a section's charts. A wide chart is drawn a second time for phones, where shrinking it would lose the text. */
export async function drawCharts({ id, blocks }: Section): Promise<Drawings> {
  const drawn = new Map<Chart, string>();
  for (const block of blocks) {
    if (block.kind !== "charts") continue;
    const across = Math.min(3, block.charts.length);
    const width = Math.min(680, Math.floor((PAGE_WIDTH - 28 * (across - 1)) / across));
    for (const chart of block.charts) {
      const draw = async (pixels: number): Promise<string> =>
        withOwnIds(await toSvg(chart.spec, pixels), `clip-${id}-${drawn.size}-${pixels}`);
      drawn.set(
        chart,
        width > PHONE_WIDTH
          ? `<div class="wide">${await draw(width)}</div><div class="narrow">${await draw(PHONE_WIDTH)}</div>`
          : await draw(width),
      );
    }
  }
  return (chart) => drawn.get(chart) ?? "";
}
