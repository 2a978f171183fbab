import type { InputInfo } from "../base/result.js";
import { requireFreePaths, requireReplaceable } from "../io/files/free-paths.js";
import { protectFolders } from "../io/files/protect-folders.js";
import { sealPathOf } from "../io/files/seal-path.js";
import { PendingFiles } from "../io/files/write-files.js";
import { keepOpening } from "../report/answer.js";
import { rewordView, type View } from "../report/blocks.js";
import { withoutFolders } from "../report/method.js";
import type { Result } from "../results/view.js";
import { print } from "./print.js";
import { clearProgress } from "./progress.js";

export interface OutputFlags {
  readonly brief?: boolean;
  readonly json?: boolean;
  readonly html?: string;
  readonly markdown?: string;
  readonly csv?: string;
}

export const EXIT = { done: 0, failed: 1, badInput: 2, inconclusive: 3, bug: 4 } as const;

/** The default reader takes a few seconds over this many. */
const ROWS_WORTH_AN_ENGINE = 500_000;

/** Also escapes the controls that JSON leaves as they are, and that a terminal would act on. */
export function jsonText(value: object): string {
  return `${JSON.stringify(value, null, 2)}\n`.replace(
    /[\u007f-\u009f\u202a-\u202e\u2066-\u2069]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/** An input with the file that vouches for it: a bar's lock, or a label sheet's seal. */
function withCompanion({ name, role }: InputInfo): string[] {
  if (role === "bar") return [name, `${name}.lock`];
  return role === "questions" ? [name, sealPathOf(name)] : [name];
}

async function protectFiles(outputs: readonly string[], kept: readonly string[]): Promise<void> {
  if (outputs.length === 0) return;
  await requireFreePaths(outputs, kept);
  await protectFolders(outputs, kept);
  await requireReplaceable(outputs);
}

/** Where one command's result goes, and how its remedies are worded. */
export class Output {
  private readonly files = new PendingFiles();

  constructor(
    readonly flags: OutputFlags,
    readonly inFlags: (message: string) => string,
    /** Whether the command takes `--engine`, and was run without it. */
    private readonly couldUseEngine: boolean,
  ) {}

  /** Runs a command, so that its own files, such as a bar, and its reports appear together or not at all. */
  async collect(run: () => Promise<void>): Promise<void> {
    // Before any reading: an input that was taken for a report's name would otherwise show as some other fault.
    await this.protect();
    await this.files.collect(run);
  }

  /** For a command that writes files of its own: refuses, before it runs, a report that would replace one of them. */
  protect(...kept: string[]): Promise<void> {
    const { html, markdown, csv } = this.flags;
    return protectFiles(
      [html, markdown, csv].filter((path) => path !== undefined),
      kept,
    );
  }

  /** Renders everything before it writes anything. `extra` is one more file, where its flag gives it a path. */
  async emit(result: Result, extra?: [path: string | undefined, render: () => string]): Promise<void> {
    const { brief, json, html, markdown, csv } = this.flags;
    const view = async (): Promise<View> =>
      rewordView(await (await import("./load-view.js")).loadView(result), this.inFlags);
    const files: [string, string][] = extra?.[0] === undefined ? [] : [[extra[0], extra[1]()]];
    if (html !== undefined)
      files.push([html, await (await import("../results/report-page.js")).reportPage(result, await view())]);
    if (markdown !== undefined)
      files.push([markdown, (await import("../report/markdown.js")).renderMarkdown(withoutFolders(await view()))]);
    if (csv !== undefined) {
      const [{ csvText }, { pickTable }] = [
        await import("../io/files/csv-text.js"),
        await import("../results/tables.js"),
      ];
      files.push([csv, csvText(pickTable(result))]);
    }
    const printed = json
      ? jsonText({ ...result, warnings: result.warnings.map(this.inFlags) })
      : (await import("../report/terminal.js")).renderText(
          brief ? keepOpening(await view()) : await view(),
          process.stdout.columns || undefined,
        );
    const paths = files.map(([path]) => path);
    await protectFiles(paths, result.inputs.flatMap(withCompanion));
    await this.files.add(files);
    clearProgress();
    await this.files.writeStreams();
    print(printed);
    this.files.putInPlace();
    if (!json) for (const path of paths) process.stderr.write(`Wrote ${path}\n`);
    this.mentionEngine(result);
  }

  mentionEngine({ inputs }: Result): void {
    const runs = inputs.filter(({ role }) => role !== "bar");
    const isLong = runs.reduce((rows, input) => rows + input.rows, 0) >= ROWS_WORTH_AN_ENGINE;
    const isReadable = runs.every(({ format, reshaped }) => ["jsonl", "parquet"].includes(format) && !reshaped);
    if (this.couldUseEngine && isLong && isReadable)
      process.stderr.write(
        "For runs this large, --engine duckdb gives the same result, and is quicker where probabilities are rounded.\n",
      );
  }
}
