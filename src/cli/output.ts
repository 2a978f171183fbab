import { InputError } from "../base/input-error.js";
import { asText, type Message } from "../base/message.js";
import { omit } from "../base/objects.js";
import { flag, type OptionsOf, toggle, under } from "../base/option-specs.js";
import { pathFlag } from "../base/parsers.js";
import { type InputInfo, listWarnings, type ResultOf } from "../base/result.js";
import { present } from "../base/words.js";
import type { Command, Printout } from "../command/command.js";
import { pickTable } from "../command/tables.js";
import { requireFreePaths, requireReplaceable } from "../io/files/free-paths.js";
import { sealPathOf } from "../io/files/seal-path.js";
import { PendingFiles } from "../io/files/write-files.js";
import { keepOpening } from "../report/answer.js";
import { rewordView, type View } from "../report/blocks.js";
import { renderComment } from "../report/comment.js";
import { jsonText } from "../report/json.js";
import type { TestSuite } from "../report/junit.js";
import { renderMarkdown } from "../report/markdown.js";
import { warningsOf } from "../report/method.js";
import { plainText } from "../report/plain-text.js";
import { renderText } from "../report/terminal.js";
import type { Result } from "../results/view.js";
import { print } from "./print.js";
import { clearProgress, showStatus } from "./progress.js";

export const OUTPUT_OPTIONS = under("Output:", {
  brief: toggle("print only the answer and its warnings; Markdown then fits a pull request"),
  json: toggle("print the result as JSON"),
  html: flag("<file>", "write a self-contained report", pathFlag),
  markdown: flag("<file>", "write the report as Markdown", pathFlag),
  csv: flag("<file>", "write the main table", pathFlag),
  junit: flag("<file>", "write the checks as JUnit XML", pathFlag),
});
export type OutputOptions = OptionsOf<typeof OUTPUT_OPTIONS>;

export const EXIT = { pass: 0, fail: 1, badInput: 2, inconclusive: 3, bug: 4 } as const;

/** The default reader takes a few seconds over this many. */
const ROWS_WORTH_AN_ENGINE = 500_000;

/** An input with the file that vouches for it: a bar's lock, or a label sheet's seal. */
function withCompanion({ name, role }: InputInfo): string[] {
  if (role === "bar") return [name, `${name}.lock`];
  return role === "questions" ? [name, sealPathOf(name)] : [name];
}

async function protectFiles(outputs: readonly string[], kept: readonly string[]): Promise<void> {
  if (outputs.length === 0) return;
  await requireFreePaths(outputs, kept);
  await requireReplaceable(outputs);
}

/** Runs a command and hands out its result. Its own files, such as a bar, and its reports appear together or not at all. */
export class Output {
  private readonly pending = new PendingFiles();
  private builtView: View | undefined;

  constructor(
    private readonly command: Command,
    private readonly options: Readonly<Record<string, unknown>>,
    private readonly flags: OutputOptions,
    private readonly inFlags: (message: Message) => Message,
  ) {}

  async run(paths: [string, ...string[]]): Promise<void> {
    const { command, options, flags } = this;
    if (flags.brief && flags.json) throw new InputError("--brief cannot be used with --json. Leave out one.");
    // Before any reading: an input that was taken for a report's name would otherwise show as some other fault.
    const kept = (command.protects?.(paths, options) ?? []).flat().filter((path) => typeof path === "string");
    await protectFiles(present([flags.html, flags.markdown, flags.csv]), kept);
    await this.pending.collect(async () => {
      const result = await command.run(paths, options, {
        wantsReport: Object.values(flags).some(Boolean),
        announce: (message) => this.announce(message),
        showStatus,
      });
      if ("analysis" in result) await this.emit(result);
      else this.printAsItIs(result);
      this.mentionEngine(result.inputs);
    });
  }

  /** Renders everything before it writes anything. */
  private async emit(result: ResultOf<string>): Promise<void> {
    const { brief, json } = this.flags;
    const files = await this.renderFiles(result);
    const printed = json
      ? jsonText({ ...omit(result, "forViews"), warnings: listWarnings(result).map(this.inFlags).map(asText) })
      : renderText(brief ? keepOpening(this.view(result)) : this.view(result), process.stdout.columns || undefined);
    const paths = files.map(([path]) => path);
    await protectFiles(paths, result.inputs.flatMap(withCompanion));
    await this.pending.add(files);
    clearProgress();
    await this.pending.writeStreams();
    print(printed);
    this.pending.putInPlace();
    if (!json) for (const path of paths) process.stderr.write(`Wrote ${path}\n`);
    process.exitCode = EXIT[this.command.outcome?.(result) ?? "pass"];
  }

  /** Text, HTML and Markdown share one view, and JSON alone needs none. */
  private view(result: ResultOf<string>): View {
    this.builtView ??= rewordView(this.command.view(result), this.inFlags);
    return this.builtView;
  }

  private async renderFiles(result: ResultOf<string>): Promise<[path: string, text: string][]> {
    const { command, options } = this;
    const { brief, html, markdown, csv, junit } = this.flags;
    const listSuites = (): TestSuite[] =>
      (command.suites?.(result, options) ?? []).map((suite) => ({
        ...suite,
        cases: suite.cases.map((own) => ({ ...own, message: this.inFlags(own.message) })),
        remarks: [...suite.remarks, ...warningsOf(result)].map(this.inFlags),
      }));
    return present<[string, string]>([
      ...(command.files?.(result, options) ?? []),
      junit && [junit, (await import("../report/junit.js")).junitXml(listSuites())],
      html && [html, await (await import("../results/report-page.js")).reportPage(result as Result, this.view(result))],
      markdown && [markdown, (brief ? renderComment : renderMarkdown)(this.view(result))],
      csv && [csv, (await import("../io/files/csv-text.js")).csvText(pickTable(command, result))],
    ]);
  }

  /** A file takes users' text as it is, and a terminal must not act on it. */
  private printAsItIs({ text, notes }: Printout): void {
    print(process.stdout.isTTY ? text.split(/\r?\n/).map(plainText).join("\n") : text);
    for (const note of notes) this.announce(note);
  }

  private announce(message: Message): void {
    clearProgress();
    process.stderr.write(`${plainText(asText(this.inFlags(message)))}\n`);
  }

  private mentionEngine(inputs: readonly InputInfo[]): void {
    const couldUseEngine = "engine" in this.command.options && !this.options.engine && !this.options.tally;
    const runs = inputs.filter(({ role }) => role !== "bar");
    const isLong = runs.reduce((rows, input) => rows + input.rows, 0) >= ROWS_WORTH_AN_ENGINE;
    const isReadable = runs.every(({ format, reshaped }) => ["jsonl", "parquet"].includes(format) && !reshaped);
    if (couldUseEngine && isLong && isReadable)
      process.stderr.write("For runs this large, --engine duckdb gives the same result, and is often quicker.\n");
  }
}
