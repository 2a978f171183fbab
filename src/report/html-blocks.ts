import type { Block, Chart, KeyFigure, Section } from "./blocks.js";
import { tableHtml } from "./html-table.js";
import { classes, escapeHtml, proseHtml, textHtml } from "./html-text.js";
import { findNarrowForm, toSvg, withOwnIds } from "./svg.js";

function keyFigureHtml({ label, value, detail, tone }: KeyFigure): string {
  return `<div><dt>${escapeHtml(label)}</dt><dd${classes("value", tone)}>${escapeHtml(value)}</dd><dd>${textHtml(detail)}</dd></div>`;
}

function countAcross(charts: readonly Chart[]): number {
  return charts.some(({ spec }) => findNarrowForm(spec)) ? 1 : Math.min(3, charts.length);
}

/** The markup inside each chart's frame. Without it, the frame stays empty. */
type Drawings = ReadonlyMap<Chart, string>;

export function blockHtml(block: Block, drawings?: Drawings): string {
  switch (block.kind) {
    case "finding":
    case "status":
      return `<p${classes(block.kind, block.tone)}>${proseHtml(block.text)}</p>`;
    case "figures":
      return `<dl class="figures">${block.figures.map(keyFigureHtml).join("")}</dl>`;
    case "subheading":
      return `<h3>${textHtml(block.text)}</h3>`;
    case "warning":
      return `<p class="warning"><strong>Warning.</strong> ${proseHtml(block.text)}</p>`;
    case "code":
      return `<pre><code>${textHtml(block.text)}</code></pre>`;
    case "table":
      return tableHtml(block);
    case "charts": {
      const figures = block.charts.map(
        (chart) =>
          `<figure${chart.marker ? ` data-marker="${escapeHtml(JSON.stringify(chart.marker))}"` : ""}><figcaption>${textHtml(chart.title)}</figcaption><div class="drawing" role="img" aria-label="${escapeHtml(chart.description)}">${drawings?.get(chart) ?? ""}</div></figure>`,
      );
      return `<div class="charts across-${countAcross(block.charts)}">${figures.join("\n")}</div>`;
    }
    default:
      return `<p${classes(block.kind === "note" && "note")}>${proseHtml(block.text)}</p>`;
  }
}

/** As a report's page has it: the detail is folded under its title. */
export function foldedContent({ title, blocks, isOpen }: Section, drawings?: Drawings): string {
  const body = blocks.map((block) => blockHtml(block, drawings)).join("\n");
  if (title === null) return body;
  const heading = `<h2>${textHtml(title)}</h2>`;
  if (isOpen) return `${heading}\n${body}`;
  return body && `<details class="fold"><summary>${heading}</summary>\n${body}</details>`;
}

const PAGE_WIDTH = 920;
const PHONE_WIDTH = 350;

/** Draws a section's charts. A wide chart is drawn a second time for phones, where shrinking it would lose the text. */
export async function drawCharts({ id, blocks }: Section): Promise<Drawings> {
  const drawn = new Map<Chart, string>();
  for (const block of blocks) {
    if (block.kind !== "charts") continue;
    const across = countAcross(block.charts);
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
  return drawn;
}
