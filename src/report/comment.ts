import { list, type Maybe, plural, present } from "../base/words.js";
import type { TableBlock } from "./blocks.js";
import { type Block, note, type Section, section, type TableRow, table, type View } from "./blocks.js";
import { renderMarkdown } from "./markdown.js";

/** What fits a comment on a pull request. */
const MOST_WORDS = 199;
const MOST_COLUMNS = 4;

/** The checks of a bar, or else the first table or figures. Figures keep the note that says which setting they are for. */
function findMainTable({ sections }: View): { main: TableBlock; caption: Maybe<Block> } | undefined {
  const hasTable = ({ id, blocks }: Section): boolean =>
    id !== "method" && blocks.some(({ kind }) => kind === "table" || kind === "figures");
  const { blocks = [] } =
    sections.find((part) => part.id === "criteria" && hasTable(part)) ?? sections.find(hasTable) ?? {};
  const main = blocks.find(({ kind }) => kind === "table" || kind === "figures");
  if (main?.kind !== "figures") return main && { main: main as TableBlock, caption: null };
  const asTable = table("Figures", main.figures, [
    ["Figure", ({ label }) => label],
    ["Value", ({ value }) => value],
  ]);
  return asTable ? { main: asTable as TableBlock, caption: blocks.find(({ kind }) => kind === "note") } : undefined;
}

/** Its first rows and columns, and a last line for the rows that are left out. */
function cutTable({ main, caption }: { main: TableBlock; caption: Maybe<Block> }, rows: number): Block[] {
  if (rows === 0) return [];
  const width = main.columns.length > MOST_COLUMNS + 2 ? MOST_COLUMNS : main.columns.length;
  const cutCells = ({ cells }: TableRow): TableRow => ({ cells: cells.slice(0, width) });
  const rest = main.rows.length - rows;
  return present([
    { ...main, columns: main.columns.slice(0, width), rows: main.rows.slice(0, rows).map(cutCells) },
    caption,
    note(rest > 0 && `The full report has ${plural(rest, "more row")}.`),
  ]);
}

/** The opening and one table, in under 200 words. A warning that does not fit is counted. */
export function renderComment(view: View): string {
  const blocksOf = (id: string): readonly Block[] => view.sections.find((part) => part.id === id)?.blocks ?? [];
  const [opening, warned, found] = [blocksOf("answer"), blocksOf("warnings"), findMainTable(view)];
  // The headline comes first and the next step last. Between them, the most important sentence is first.
  const [headline, middle, next] = [opening.slice(0, 1), opening.slice(1, -1), opening.slice(1).slice(-1)];
  const shown = { sentences: 0, warnings: 0, rows: 0 };

  function write(): string {
    const unshown = { sentence: middle.length - shown.sentences, warning: warned.length - shown.warnings };
    const rest = Object.entries(unshown).flatMap(([kind, left]) => (left > 0 ? plural(left, `more ${kind}`) : []));
    const blocks = [
      ...[...headline, ...middle.slice(0, shown.sentences), ...next, ...warned.slice(0, shown.warnings)],
      note(rest.length > 0 && `The full report has ${list(rest)}: read it.`),
      ...(found ? cutTable(found, shown.rows) : []),
    ];
    return renderMarkdown({ ...view, title: "", subtitle: "", sections: [section("answer", null, blocks)] });
  }

  function fill(part: keyof typeof shown, most: number): void {
    for (; shown[part] < most; shown[part] += 1) {
      shown[part] += 1;
      const fits = write().split(/\s+/).length <= MOST_WORDS;
      shown[part] -= 1;
      if (!fits) return;
    }
  }

  fill("sentences", middle.length);
  fill("rows", Math.min(1, found?.main.rows.length ?? 0));
  fill("warnings", warned.length);
  fill("rows", found?.main.rows.length ?? 0);
  return write();
}
