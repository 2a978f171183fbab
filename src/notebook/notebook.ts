/** The parts of the notebook format (nbformat 4) that recut reads or writes. All else passes through. */
export interface Notebook {
  readonly nbformat: number;
  readonly metadata: Readonly<Record<string, unknown>>;
  readonly cells: readonly NotebookCell[];
}

/** The format allows a text to be stored whole, or as a list of its lines. */
export type Lines = string | readonly string[];

export interface NotebookCell {
  readonly cell_type: string;
  readonly source: Lines;
  readonly metadata?: { readonly tags?: readonly string[] };
  readonly execution_count?: number | null;
  readonly outputs?: readonly Output[];
}

export type Output =
  | { readonly output_type: "stream"; readonly name: string; readonly text: Lines }
  | { readonly output_type: "display_data"; readonly data: Readonly<Record<string, Lines>>; readonly metadata: object };

/** The tags that papermill and nbclient read, and ours for a cell that teaches or speaks of the samples. */
type Tag = "parameters" | "skip-execution" | "raises-exception" | "lesson";

export function hasTag(cell: NotebookCell, tag: Tag): boolean {
  return cell.metadata?.tags?.includes(tag) ?? false;
}

export function joinLines(lines: Lines): string {
  return typeof lines === "string" ? lines : lines.join("");
}

export function splitLines(text: string): string[] {
  return text.split(/(?<=\n)/);
}

/** As Jupyter writes it, so that saving in either makes a small difference. */
export function notebookText(notebook: Notebook): string {
  return `${JSON.stringify(notebook, null, 1)}\n`;
}
