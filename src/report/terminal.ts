import { asText } from "../base/message.js";
import { shortenApart } from "../base/words.js";
import type { TableBlock } from "./blocks.js";
import { type Block, describeFigure, type Section, textOf, type View, withoutCharts } from "./blocks.js";
import { plainText } from "./plain-text.js";
import { measureColumns } from "./text-width.js";

const PROSE_WIDTH = 100;
const WIDEST_CELL = 70;

function wrap(text: string, width: number): string {
  const lines: string[] = [];
  for (const word of plainText(text).split(" ")) {
    const line = lines.at(-1);
    if (line !== undefined && measureColumns(line) + measureColumns(word) < width)
      lines[lines.length - 1] = `${line} ${word}`;
    else lines.push(word);
  }
  return lines.join("\n");
}

function tableText({ columns, rows }: TableBlock): string {
  const texts = [columns.map(({ label }) => label), ...rows.map(({ cells }) => cells.map(textOf))];
  const byColumn = columns.map(({ kind }, index) =>
    shortenApart(
      texts.map((cells) => plainText(cells[index] ?? "")),
      kind === "code" ? 3 * WIDEST_CELL : WIDEST_CELL,
    ),
  );
  const grid = texts.map((_cells, line) => byColumn.map((cells) => cells[line] as string));
  const widths = columns.map((_column, index) => Math.max(...grid.map((cells) => measureColumns(cells[index] ?? ""))));
  const lineOf = (cells: readonly string[]): string =>
    cells
      .map((cell, index) => {
        const padding = " ".repeat((widths[index] ?? 0) - measureColumns(cell));
        return columns[index]?.kind === "figure" ? padding + cell : cell + padding;
      })
      .join("  ")
      .trimEnd();
  return grid
    .toSpliced(
      1,
      0,
      widths.map((width) => "─".repeat(width)),
    )
    .map(lineOf)
    .join("\n");
}

function blockText(block: Block, width: number): string {
  switch (block.kind) {
    case "table":
      return tableText(block);
    case "warning":
      return wrap(`Warning: ${asText(block.text)}`, width);
    case "code":
      return block.text
        .split("\n")
        .map((line) => `  ${plainText(line)}`)
        .join("\n");
    case "figures":
      return block.figures.map((figure) => wrap(describeFigure(figure), width)).join("\n");
    case "charts":
      return "";
    default:
      return wrap(asText(block.text), width);
  }
}

/** The terminal itself wraps a long line. Warnings come last, so they are what a cut leaves out. */
function renderBriefly(sections: readonly Section[], mostLines: number): string {
  const blocks = sections.flatMap(({ isAppendix, blocks }) => (isAppendix ? [] : blocks));
  const lines = blocks.flatMap((block) => blockText(block, Number.POSITIVE_INFINITY).split("\n")).filter(Boolean);
  const cut = `Warning: ${lines.length - mostLines + 1} more warnings are in the HTML report and the JSON.`;
  return `${(lines.length > mostLines ? [...lines.slice(0, mostLines - 1), cut] : lines).join("\n")}\n`;
}

/** The finding comes first, and the inputs last. */
export function renderText({ title, subtitle, sections, mostLines }: View, columns: number = PROSE_WIDTH): string {
  if (mostLines !== undefined) return renderBriefly(withoutCharts(sections), mostLines);
  const width = Math.min(columns, PROSE_WIDTH);
  const parts = withoutCharts(sections)
    .filter(({ isAppendix }) => !isAppendix)
    .flatMap((section) => [
      section.title === null ? "" : `== ${plainText(section.title)} ==`,
      ...section.blocks.map((block) => blockText(block, width)),
    ]);
  return `${[...parts, title && wrap(`${title}: ${subtitle}`, width)].filter(Boolean).join("\n\n")}\n`;
}
