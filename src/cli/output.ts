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
import { rewordView } from "../report/blocks.js";
import { renderComment } from "../report/comment.js";
import { jsonText } from "../report/json.js";
import type { TestSuite } from "../report/junit.js";
import { renderMarkdown } from "../report/markdown.js";
import { warningsOf } from "../report/method.js";
import { plainText } from "../report/plain-text.js";
import { renderText } from "../report/terminal.js";
import type { Result } from "../results/view.js";
import { sum } from "../stats/counts.js";
import { clearProgress, print, showStatus } from "./terminal.js";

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

function mentionEngine(inputs: readonly InputInfo[]): void {
  const runs = inputs.filter(({ role }) => role !== "bar");
  const isLong = sum(runs.map(({ rows }) => rows)) >= ROWS_WORTH_AN_ENGINE;
  if (isLong && runs.every(({ format, reshaped }) => ["jsonl", "parquet"].includes(format) && !reshaped))
    process.stderr.write("For runs this large, --engine duckdb gives the same result, and is often quicker.\n");
}

/** Runs a command and hands out its result. Its own files, such as a bar, and its reports appear together or not at all. */
export async function runCommand(
  command: Command,
  paths: [string, ...string[]],
  given: OutputOptions & Readonly<Record<string, unknown>>,
  inFlags: (message: Message) => Message,
): Promise<void> {
  const { brief, json, html, markdown, csv, junit, ...options } = given;
  const pending = new PendingFiles();

  function announce(message: Message): void {
    clearProgress();
    process.stderr.write(`${plainText(asText(inFlags(message)))}\n`);
  }

  /** A file takes users' text as it is, and a terminal must not act on it. */
  function printAsItIs({ text, notes }: Printout): void {
    print(process.stdout.isTTY ? text.split(/\r?\n/).map(plainText).join("\n") : text);
    for (const note of notes) announce(note);
  }

  function listSuites(result: ResultOf<string>): TestSuite[] {
    return (command.suites?.(result, options) ?? []).map((suite) => ({
      ...suite,
      cases: suite.cases.map((own) => ({ ...own, message: inFlags(own.message) })),
      remarks: [...suite.remarks, ...warningsOf(result)].map(inFlags),
    }));
  }

  /** Renders everything before it writes anything. Text, HTML and Markdown share one view, and JSON alone needs none. */
  async function emit(result: ResultOf<string>): Promise<void> {
    const view = json && !html && !markdown ? null : rewordView(command.view(result), inFlags);
    const files = present<[path: string, text: string]>([
      ...(command.files?.(result, options) ?? []),
      junit && [junit, (await import("../report/junit.js")).junitXml(listSuites(result))],
      html && view && [html, await (await import("../results/report-page.js")).reportPage(result as Result, view)],
      markdown && view && [markdown, (brief ? renderComment : renderMarkdown)(view)],
      csv && [csv, (await import("../io/files/csv-text.js")).csvText(pickTable(command, result))],
    ]);
    const printed =
      view && !json
        ? renderText(brief ? keepOpening(view) : view, process.stdout.columns || undefined)
        : jsonText({ ...omit(result, "forViews"), warnings: listWarnings(result).map(inFlags).map(asText) });
    const written = files.map(([path]) => path);
    await protectFiles(written, result.inputs.flatMap(withCompanion));
    await pending.add(files);
    clearProgress();
    await pending.writeStreams();
    print(printed);
    pending.putInPlace();
    if (!json) for (const path of written) process.stderr.write(`Wrote ${path}\n`);
    process.exitCode = EXIT[command.outcome?.(result) ?? "pass"];
  }

  if (brief && json) throw new InputError("--brief cannot be used with --json. Leave out one.");
  // Before any reading: an input that was taken for a report's name would otherwise show as some other fault.
  const kept = (command.protects?.(paths, options) ?? []).flat().filter((path) => typeof path === "string");
  await protectFiles(present([html, markdown, csv]), kept);
  const wantsReport = [brief, json, html, markdown, csv, junit].some(Boolean);
  await pending.collect(async () => {
    const result = await command.run(paths, options, { wantsReport, announce, showStatus });
    if ("analysis" in result) await emit(result);
    else printAsItIs(result);
    if ("engine" in command.options && !options.engine && !options.tally) mentionEngine(result.inputs);
  });
}
