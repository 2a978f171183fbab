import { list, plural, present } from "../base/words.js";
import type { Block, TableRow, View } from "./blocks.js";
import { note, section, table } from "./blocks.js";
import { renderMarkdown } from "./markdown.js";

/** What fits a comment on a pull request. */
const MOST_WORDS = 199;
/** The opening may take so many, and leaves the rest to the table. */
const WORDS_OF_OPENING = 150;
const MOST_COLUMNS = 4;

type TableBlock = Extract<Block, { kind: "table" }>;

function findMainTable({ sections }: View): TableBlock | undefined {
  const blocks = sections.flatMap((part) => (part.id === "method" ? [] : part.blocks));
  const main = blocks.find(({ kind }) => kind === "table" || kind === "figures");
  if (main?.kind !== "figures") return main as TableBlock | undefined;
  return table("Figures", main.figures, [
    ["Figure", ({ label }) => label],
    ["Value", ({ value }) => value],
  ]) as TableBlock;
}

/** Its first rows and columns, and a last line for the rows that are left out. */
function cutTable(whole: TableBlock, rows: number): Block[] {
  const cutCells = ({ cells }: TableRow): TableRow => ({ cells: cells.slice(0, MOST_COLUMNS) });
  const rest = whole.rows.length - rows;
  return present([
    rows > 0 && {
      ...whole,
      columns: whole.columns.slice(0, MOST_COLUMNS),
      rows: whole.rows.slice(0, rows).map(cutCells),
    },
    note(rows > 0 && rest > 0 && `The full report has ${plural(rest, "more row")}.`),
  ]);
}

/** The opening and one table, in under 200 words. A warning that does not fit is counted. */
export function renderComment(view: View): string {
  const blocksOf = (id: string): readonly Block[] => view.sections.find((part) => part.id === id)?.blocks ?? [];
  const [opening, warned, main] = [blocksOf("answer"), blocksOf("warnings"), findMainTable(view)];
  // The headline comes first and the next step last. Between them, the most important sentence is first.
  const [headline, middle, next] = [opening.slice(0, 1), opening.slice(1, -1), opening.slice(1).slice(-1)];
  const shown = { sentences: 0, warnings: 0, rows: 0 };

  function write(): string {
    const unshown = { sentence: middle.length - shown.sentences, warning: warned.length - shown.warnings };
    const rest = Object.entries(unshown).flatMap(([kind, left]) => (left > 0 ? plural(left, `more ${kind}`) : []));
    const blocks = [
      ...[...headline, ...middle.slice(0, shown.sentences), ...next, ...warned.slice(0, shown.warnings)],
      note(rest.length > 0 && `Read the ${list(rest)} in the full report.`),
      ...(main ? cutTable(main, shown.rows) : []),
    ];
    return renderMarkdown({ ...view, title: "", subtitle: "", sections: [section("answer", null, blocks)] });
  }

  function fill(part: keyof typeof shown, most: number, words: number): void {
    for (; shown[part] < most; shown[part] += 1) {
      shown[part] += 1;
      const fits = write().split(/\s+/).length <= words;
      shown[part] -= 1;
      if (!fits) return;
    }
  }

  fill("rows", Math.min(1, main?.rows.length ?? 0), MOST_WORDS);
  fill("sentences", middle.length, MOST_WORDS);
  fill("warnings", warned.length, WORDS_OF_OPENING);
  fill("rows", main?.rows.length ?? 0, MOST_WORDS);
  return write();
}
