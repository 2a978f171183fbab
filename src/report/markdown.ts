import { type Message, render } from "../base/message.js";
import { type Block, describeFigure, textOf, type View, withoutCharts } from "./blocks.js";
import { withoutFolders } from "./method.js";
import { indentCode, plainText } from "./plain-text.js";
import { isolateRightToLeft } from "./right-to-left.js";

/** Escapes CommonMark, and what GitHub adds to it: tables, maths, strikethrough, bare links and mentions. */
function escaped(text: string): string {
  const plain = plainText(text)
    .replace(
      /[\\`*[\]<>|&~$]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])|^[#+=-]|:(?=\/\/)|\.(?<=www\.)|\.(?<=^\d+\.)(?!\S)/giu,
      "\\$&",
    )
    .replaceAll("@", "@\u2060");
  return isolateRightToLeft(plain, "&lrm;", "&lrm;");
}

/** A code span's fence must be longer than any run of backticks in it. */
function codeSpan(code: string): string {
  const longest = Math.max(0, ...(code.match(/`+/g) ?? []).map(({ length }) => length));
  const [fence, gap] = ["`".repeat(longest + 1), longest > 0 ? " " : ""];
  return `${fence}${gap}${plainText(code)}${gap}${fence}`;
}

function prose(message: Message): string {
  return render(message, escaped, codeSpan);
}

function blockMarkdown(block: Block): string {
  switch (block.kind) {
    case "finding":
      return `**${prose(block.text)}**`;
    case "warning":
      return `> **Warning:** ${prose(block.text)}`;
    case "subheading":
      return `### ${escaped(block.text)}`;
    case "code":
      return indentCode(block.text, "    ");
    case "table":
      return [
        block.columns.map(({ label }) => escaped(label)),
        block.columns.map(({ kind }) => (kind === "figure" ? "--:" : ":--")),
        ...block.rows.map(({ cells }) => cells.map((cell) => escaped(textOf(cell)))),
      ]
        .map((cells) => `| ${cells.join(" | ")} |`)
        .join("\n");
    case "figures":
      return block.figures.map((figure) => `- ${escaped(describeFigure(figure))}`).join("\n");
    case "charts":
      return "";
    default:
      return prose(block.text);
  }
}

export function renderMarkdown(view: View): string {
  const { title, subtitle, sections } = withoutFolders(view);
  const parts = withoutCharts(sections).flatMap((section) => [
    section.title === null ? "" : `## ${escaped(section.title)}`,
    ...section.blocks.map(blockMarkdown),
  ]);
  return `${[title && `# ${escaped(title)}`, subtitle && `*${escaped(subtitle)}*`, ...parts].filter(Boolean).join("\n\n")}\n`;
}
