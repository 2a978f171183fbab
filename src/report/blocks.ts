import { asText, type Message } from "../base/message.js";
import { count, type Maybe, present, sentences } from "../base/words.js";

/** What a piece of text means; each medium decides how that looks. */
export type Tone = "lenient" | "strict" | "good" | "bad" | "unsure" | "muted";

export type TableCell = string | { readonly text: Message; readonly tone?: Tone | undefined };

export interface TableColumn {
  readonly label: string;
  /** Figures align right; prose wraps; code is set in a fixed width; a quotation is a user's text, of any length. */
  readonly kind: "name" | "figure" | "prose" | "code" | "quotation";
}

export interface TableRow {
  readonly cells: readonly TableCell[];
  readonly emphasis?: boolean;
}

export interface Chart {
  readonly title: string;
  /** What the chart shows, for a reader who cannot see it. */
  readonly description: string;
  /** Vega-Lite. The renderer sets the width. */
  readonly spec: object;
  /** For a curve whose marker a page can move: its slice, and the cutoff at which its axis starts. */
  readonly marker?: { readonly slice: string | null; readonly from: number };
}

export interface KeyFigure {
  readonly label: string;
  readonly value: string;
  readonly detail: string;
  readonly tone?: Tone | undefined;
}

/** All text in a block is plain. Renderers escape it, so a user's text can stand anywhere. */
export type Block =
  | { readonly kind: "finding" | "status"; readonly text: Message; readonly tone?: Tone | undefined }
  | { readonly kind: "figures"; readonly figures: readonly KeyFigure[] }
  | { readonly kind: "text"; readonly text: Message }
  /** A caveat is a part of the answer that the opening had no room for. */
  | { readonly kind: "warning"; readonly text: Message; readonly isCaveat?: true }
  | { readonly kind: "note"; readonly text: Message; readonly isOnChart?: true }
  | { readonly kind: "code" | "subheading"; readonly text: string }
  | {
      readonly kind: "table";
      readonly label: string;
      readonly columns: readonly TableColumn[];
      readonly rows: readonly TableRow[];
    }
  /** One chart takes the page's width; several stand side by side. */
  | { readonly kind: "charts"; readonly charts: readonly Chart[] };

export type TableBlock = Extract<Block, { kind: "table" }>;

export interface Section {
  readonly id: string;
  /** The opening sections have none. */
  readonly title: string | null;
  readonly blocks: readonly Block[];
  /** Belongs in a document, but would crowd a terminal. */
  readonly isAppendix?: boolean;
  /** A page folds every section that has a title, unless it says this. */
  readonly isOpen?: boolean;
}

export interface View {
  readonly title: string;
  readonly subtitle: string;
  readonly sections: readonly Section[];
  /** The files that its text names. A terminal gets each whole, and a report that is forwarded does not. */
  readonly paths?: readonly string[];
  /** A terminal shows only so many lines of it, one for each block. */
  readonly mostLines?: number;
}

/** Blocks as a view writes them: in lists of any depth, and with `condition && block` for those that may be absent. */
export type Blocks = Maybe<Block> | readonly Blocks[];

function flatten(blocks: Blocks): Block[] {
  return Array.isArray(blocks) ? blocks.flatMap(flatten) : present([blocks as Maybe<Block>]);
}

/** A section with no blocks is not shown, but keeps its name for `show` and its place in a page. */
export function section(id: string, title: string | null, blocks?: Blocks): Section {
  return { id, title, blocks: flatten(blocks) };
}

export function asAppendix(part: Section): Section {
  return { ...part, isAppendix: true };
}

export function appendix(id: string, title: string, blocks: Blocks): Section {
  return asAppendix(section(id, title, blocks));
}

/** Blocks under a subheading, which is left out where they are. */
export function headed(heading: Maybe<string>, ...blocks: Blocks[]): Blocks {
  return [heading && flatten(blocks).length > 0 && { kind: "subheading", text: heading }, blocks];
}

export function text(...parts: Maybe<Message>[]): Maybe<Block> {
  return parts.some(Boolean) && { kind: "text", text: sentences(...parts) };
}

export function note(...parts: Maybe<Message>[]): Maybe<Block> {
  return parts.some(Boolean) && { kind: "note", text: sentences(...parts) };
}

/** A note that goes wherever the charts do. */
export function chartNote(...parts: Maybe<Message>[]): Maybe<Block> {
  return parts.some(Boolean) && { kind: "note", text: sentences(...parts), isOnChart: true };
}

export function describeFigure({ label, value, detail }: KeyFigure): string {
  return `${label}: ${value}${detail && ` (${detail})`}`;
}

export function figures(...list: Maybe<KeyFigure>[]): Block {
  return { kind: "figures", figures: present(list) };
}

export function charts(...list: Maybe<Chart>[]): Maybe<Block> {
  return list.some(Boolean) && { kind: "charts", charts: present(list) };
}

export function warnings(messages: readonly Message[]): Block[] {
  return messages.map((message) => ({ kind: "warning", text: message }));
}

export type Column<Row> = readonly [label: string, cell: (row: Row) => TableCell, kind?: TableColumn["kind"]];

/** The first column names the row, and the others are figures unless they say otherwise. */
export function table<Row>(
  label: string,
  rows: readonly Row[],
  columns: readonly Maybe<Column<Row>>[],
  isEmphasised?: (row: Row) => boolean,
): Maybe<TableBlock> {
  const shown = present(columns);
  return (
    rows.length > 0 && {
      kind: "table",
      label,
      columns: shown.map(([heading, , kind], index) => ({
        label: heading,
        kind: kind ?? (index === 0 ? "name" : "figure"),
      })),
      rows: rows.map((row) => ({ cells: shown.map(([, cell]) => cell(row)), emphasis: isEmphasised?.(row) ?? false })),
    }
  );
}

export function toneOf(cell: TableCell | undefined): Tone | undefined {
  return typeof cell === "object" ? cell.tone : undefined;
}

export function textOf(cell: TableCell): string {
  return typeof cell === "string" ? cell : asText(cell.text);
}

/** The most rows of a long list that a report shows. */
export const MOST_LISTED = 25;

/** `which`, such as "the last", says how the shown ones were picked. */
export function shownOf(total: number, shown: number = MOST_LISTED, which?: string): string | false {
  return total > shown && `Shown are ${which ? `${which} ` : ""}${count(shown)} of ${count(total)}; the JSON has all.`;
}

export function rewordView(view: View, reword: (message: Message) => Message): View {
  const inCell = (cell: TableCell): TableCell =>
    typeof cell === "string" ? cell : { ...cell, text: reword(cell.text) };
  function inBlock(block: Block): Block {
    if (block.kind === "table")
      return { ...block, rows: block.rows.map((row) => ({ ...row, cells: row.cells.map(inCell) })) };
    if (block.kind === "code" || block.kind === "subheading" || !("text" in block)) return block;
    return { ...block, text: reword(block.text) } as Block;
  }
  return { ...view, sections: view.sections.map((part) => ({ ...part, blocks: part.blocks.map(inBlock) })) };
}

/** For a medium that draws none. A section that has nothing else goes too. */
export function withoutCharts(sections: readonly Section[]): Section[] {
  return sections.flatMap((part) => {
    const blocks = part.blocks.filter((block) => block.kind !== "charts" && !("isOnChart" in block));
    return blocks.some(({ kind }) => kind !== "subheading") ? { ...part, blocks } : [];
  });
}
