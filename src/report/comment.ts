import { list, type Maybe, plural } from "../base/words.js";
import { type Block, type Blocks, note, section, type TableBlock, type TableRow, table, type View } from "./blocks.js";
import { renderMarkdown } from "./markdown.js";

/** What fits a comment on a pull request. */
const MOST_WORDS = 199;
const MOST_COLUMNS = 4;

/** The checks of a bar, or else the first table or figures. Figures keep the note that says which setting they are for. */
function findMainTable({ sections }: View): { main: Maybe<TableBlock>; caption?: Maybe<Block> } {
  const isTabular = (block: Block): boolean => block.kind === "table" || block.kind === "figures";
  const tabular = sections.filter(({ id, blocks }) => id !== "method" && blocks.some(isTabular));
  const { blocks = [] } = tabular.find(({ id }) => id === "criteria") ?? tabular[0] ?? {};
  const first = blocks.find(isTabular);
  if (first?.kind !== "figures") return { main: first as Maybe<TableBlock> };
  const main = table("Figures", first.figures, [
    ["Figure", ({ label }) => label],
    ["Value", ({ value }) => value],
  ]);
  return { main, caption: blocks.find(({ kind }) => kind === "note") };
}

/** Its first rows and columns, and a last line for the rows that are left out. */
function cutTable(main: TableBlock, caption: Maybe<Block>, rows: number): Blocks {
  const width = main.columns.length > MOST_COLUMNS + 2 ? MOST_COLUMNS : main.columns.length;
  const cutCells = ({ cells }: TableRow): TableRow => ({ cells: cells.slice(0, width) });
  const rest = main.rows.length - rows;
  return [
    { ...main, columns: main.columns.slice(0, width), rows: main.rows.slice(0, rows).map(cutCells) },
    caption,
    note(rest > 0 && `The full report has ${plural(rest, "more row")}.`),
  ];
}

/** The opening and one table, in under 200 words. A warning that does not fit is counted. */
export function renderComment(view: View): string {
  const blocksOf = (id: string): readonly Block[] => view.sections.find((part) => part.id === id)?.blocks ?? [];
  const [opening, warned, { main, caption }] = [blocksOf("answer"), blocksOf("warnings"), findMainTable(view)];
  // The headline comes first and the next step last. Between them, the most important sentence is first.
  const [headline, middle, next] = [opening.slice(0, 1), opening.slice(1, -1), opening.slice(1).slice(-1)];
  const shown = { sentences: 0, warnings: 0, rows: 0 };

  function write({ sentences, warnings, rows }: typeof shown): string {
    const unshown = { sentence: middle.length - sentences, warning: warned.length - warnings };
    const rest = Object.entries(unshown).flatMap(([kind, left]) => (left > 0 ? plural(left, `more ${kind}`) : []));
    const blocks = [
      [headline, middle.slice(0, sentences), next, warned.slice(0, warnings)],
      note(rest.length > 0 && `The full report has ${list(rest)}: read it.`),
      main && rows > 0 && cutTable(main, caption, rows),
    ];
    return renderMarkdown({ ...view, title: "", subtitle: "", sections: [section("answer", null, blocks)] });
  }

  function fill(part: keyof typeof shown, most: number): void {
    const fits = (size: number): boolean => write({ ...shown, [part]: size }).split(/\s+/).length <= MOST_WORDS;
    while (shown[part] < most && fits(shown[part] + 1)) shown[part] += 1;
  }

  fill("sentences", middle.length);
  fill("rows", main ? 1 : 0);
  fill("warnings", warned.length);
  fill("rows", main ? main.rows.length : 0);
  return write(shown);
}
