import { asText } from "../base/message.js";
import { shortenApart } from "../base/words.js";
import { type Block, describeFigure, type TableBlock, textOf, type View, withoutCharts } from "./blocks.js";
import { indentCode, plainText } from "./plain-text.js";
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
  const padded = columns.map(({ label, kind }, index) => {
    const whole = [label, ...rows.map(({ cells }) => textOf(cells[index] ?? ""))].map(plainText);
    const texts = shortenApart(whole, kind === "code" ? 3 * WIDEST_CELL : WIDEST_CELL);
    const width = Math.max(...texts.map(measureColumns));
    const cells = texts.map((text) => {
      const padding = " ".repeat(width - measureColumns(text));
      return kind === "figure" ? padding + text : text + padding;
    });
    return cells.toSpliced(1, 0, "─".repeat(width));
  });
  const lines = Array.from({ length: rows.length + 2 }, (_, line) => padded.map((cells) => cells[line]).join("  "));
  return lines.map((line) => line.trimEnd()).join("\n");
}

export function blockText(block: Block, width: number = PROSE_WIDTH): string {
  switch (block.kind) {
    case "table":
      return tableText(block);
    case "warning":
      return wrap(`Warning: ${asText(block.text)}`, width);
    case "code":
      return indentCode(block.text, "  ");
    case "figures":
      return block.figures.map((figure) => wrap(describeFigure(figure), width)).join("\n");
    case "charts":
      return "";
    default:
      return wrap(asText(block.text), width);
  }
}

/** The terminal itself wraps a long line. Warnings come last, so they are what a cut leaves out. */
function renderBriefly(blocks: readonly Block[], mostLines: number): string {
  const lines = blocks.flatMap((block) => blockText(block, Number.POSITIVE_INFINITY).split("\n")).filter(Boolean);
  const cut = `Warning: ${lines.length - mostLines + 1} more warnings are in the HTML report and the JSON.`;
  return `${(lines.length > mostLines ? [...lines.slice(0, mostLines - 1), cut] : lines).join("\n")}\n`;
}

/** The finding comes first, and the inputs last. */
export function renderText({ title, subtitle, sections, mostLines }: View, columns: number = PROSE_WIDTH): string {
  const shown = withoutCharts(sections).filter(({ isAppendix }) => !isAppendix);
  const blocks = shown.flatMap((part) => part.blocks);
  if (mostLines !== undefined) return renderBriefly(blocks, mostLines);
  const width = Math.min(columns, PROSE_WIDTH);
  const parts = shown.flatMap((section) => [
    section.title === null ? "" : `== ${plainText(section.title)} ==`,
    ...section.blocks.map((block) => blockText(block, width)),
  ]);
  return `${[...parts, title && wrap(`${title}: ${subtitle}`, width)].filter(Boolean).join("\n\n")}\n`;
}
