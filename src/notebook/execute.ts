import { stripVTControlCharacters } from "node:util";
import { Kernel, KernelLost, type KernelMessage } from "./kernel.js";
import { hasTag, joinLines, type Notebook, type NotebookCell, type Output, splitLines } from "./notebook.js";
import { withoutSliders } from "./sliders.js";

export interface CellFailure {
  /** Counts every cell from 1, as an editor shows them. */
  readonly cell: number;
  readonly source: string;
  readonly reason: string;
}

/** Gathers a cell's messages as Jupyter stores them: runs of one stream merged, and updated displays replaced. */
class Outputs {
  readonly list: Output[] = [];
  private readonly displayAt = new Map<unknown, number>();

  add({ type, content }: KernelMessage): void {
    if (type === "stream") {
      const last = this.list.at(-1);
      const earlier =
        last?.output_type === "stream" && last.name === content.name ? (last.text as string[]) : undefined;
      const lines = splitLines(stripVTControlCharacters(String(content.text)));
      if (!earlier) this.list.push({ name: String(content.name), output_type: "stream", text: lines });
      else for (const line of lines) earlier.push(earlier.at(-1)?.endsWith("\n") ? line : `${earlier.pop()}${line}`);
    } else if (type === "display_data" || type === "update_display_data") {
      const id = (content.transient as { display_id?: string } | undefined)?.display_id;
      const bundle = withoutSliders(content.data as Record<string, string>);
      const data = Object.entries(bundle).map(([mime, text]) => [mime, splitLines(text)]);
      const at = (id && this.displayAt.get(id)) ?? this.list.length;
      this.displayAt.set(id, Number(at));
      this.list[Number(at)] = { data: Object.fromEntries(data), metadata: {}, output_type: "display_data" };
    }
  }

  /** tslab reports an error as text on stderr. */
  get errorText(): string {
    return this.list
      .flatMap((output) => (output.output_type === "stream" && output.name === "stderr" ? output.text : []))
      .join("")
      .trim();
  }
}

/** Runs the code cells in order on a fresh kernel, in `folder`. It stops at a failure, unless the cell's tag expects one. */
export async function executeNotebook(
  notebook: Notebook,
  folder: string,
  secondsPerCell: number,
): Promise<{ notebook: Notebook; failure: CellFailure | null }> {
  const kernel = new Kernel();
  const cells: NotebookCell[] = [];
  let executed = 0;
  try {
    await kernel.start(folder);
    for (const cell of notebook.cells) {
      if (cell.cell_type !== "code" || hasTag(cell, "skip-execution")) {
        cells.push(cell);
        continue;
      }
      const source = joinLines(cell.source);
      const outputs = new Outputs();
      const reason = await kernel
        .execute(source, secondsPerCell, (message) => outputs.add(message))
        .then(
          (succeeded) => (succeeded || hasTag(cell, "raises-exception") ? null : outputs.errorText),
          (error: unknown) => (error instanceof KernelLost ? error.message : Promise.reject(error)),
        );
      if (reason !== null) return { notebook, failure: { cell: cells.length + 1, source, reason } };
      executed += 1;
      cells.push({ ...cell, execution_count: executed, outputs: outputs.list });
    }
  } finally {
    await kernel.stop();
  }
  return { notebook: { ...notebook, cells }, failure: null };
}
