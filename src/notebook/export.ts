import MarkdownIt from "markdown-it";
import { pageHtml } from "../report/html.js";
import { blockHtml } from "../report/html-blocks.js";
import { escapeHtml } from "../report/html-text.js";
import { withOwnIds } from "../report/svg.js";
import { toDataUrl, withoutStandIns } from "./chart-image.js";
import { hasTag, joinLines, type Notebook, type NotebookCell, type Output } from "./notebook.js";

const markdown = new MarkdownIt();
const IMAGE_TYPES = ["image/png", "image/jpeg", "image/gif"];

type ChartEmbedder = (svg: string, label: string) => string;

function outputHtml(output: Output, embed: ChartEmbedder): string {
  if (output.output_type === "stream") return `<pre>${escapeHtml(joinLines(output.text))}</pre>`;
  const read = (type: string): string => joinLines(output.data[type] ?? "");
  const [html, svg, text] = [read("text/html"), read("image/svg+xml"), escapeHtml(read("text/plain"))];
  const image = IMAGE_TYPES.find(read);
  if (image) return `<img alt="A cell's output" src="data:${image};base64,${escapeHtml(read(image))}">`;
  if (html) return withoutStandIns(html);
  if (svg) return embed(svg, text || "A chart");
  return markdown.render(read("text/markdown")) || `<pre>${text}</pre>`;
}

/** What a skipped cell holds is from an earlier run, and perhaps from other inputs. */
function listOutputHtml(cell: NotebookCell, embed: ChartEmbedder): string[] {
  if (hasTag(cell, "skip-execution")) return ["<p>This cell was skipped.</p>"];
  return (cell.outputs ?? []).map((output) => outputHtml(output, embed));
}

function cellHtml(cell: NotebookCell, index: number): string {
  if (cell.cell_type === "markdown") return markdown.render(joinLines(cell.source));
  if (cell.cell_type !== "code") return "";
  const opening = hasTag(cell, "parameters") ? "<details open><summary>Inputs" : "<details><summary>Code";
  const code = `${opening}</summary><pre><code>${escapeHtml(joinLines(cell.source))}</code></pre></details>`;
  let drawn = 0;
  // Inline, so that the page can recolour it in the dark.
  const outputs = listOutputHtml(cell, (svg, label) => {
    drawn += 1;
    return `<div role="img" aria-label="${label}">${withOwnIds(svg, `cell-${index}-${drawn}`)}</div>`;
  });
  return `${code}\n<div class="output">${outputs.join("\n")}</div>`;
}

function warningHtml(text: string): string {
  return blockHtml({ kind: "warning", text });
}

/** An executed notebook as one page in the reports' style, with its inputs shown and its code folded. */
export function notebookHtml({ cells }: Notebook, name: string, warnings: readonly string[]): string {
  const prose = cells.filter((cell) => cell.cell_type === "markdown").map(({ source }) => joinLines(source));
  const parts = cells.map(cellHtml).toSpliced(1, 0, ...warnings.map(warningHtml));
  return pageHtml(/^# (.+)/m.exec(prose.join("\n"))?.[1] ?? name, parts.join("\n"));
}

/** The prose as it is, the code indented, and the outputs as the HTML that Markdown allows. */
export function notebookMarkdown({ cells }: Notebook, warnings: readonly string[]): string {
  const embed: ChartEmbedder = (svg, label) => `<img alt="${label}" src="${toDataUrl(svg)}">`;
  const parts = cells.flatMap((cell) =>
    cell.cell_type === "code"
      ? [
          joinLines(cell.source).replace(/^/gm, "    "),
          ...listOutputHtml(cell, embed).map((html) => html.replace(/\n(?=[^\S\n]*\n)/g, "&#10;")),
        ]
      : joinLines(cell.source),
  );
  return `${[...warnings.map(warningHtml), ...parts].join("\n\n")}\n`;
}
