import { InputError } from "../base/input-error.js";
import { FORMAT_VERSION } from "../base/result.js";
import { quote } from "../base/words.js";
import type { NotebookOptions } from "../notebook/run-notebook.js";
import { plainText } from "../report/plain-text.js";
import type { Definition } from "./command.js";
import { flag, REPORT_FLAGS } from "./flags.js";
import { EXIT, jsonText } from "./output.js";
import { named, numberFlag } from "../base/parsers.js";
import { print } from "./print.js";

function report(analysis: string, facts: object, sentence: string, json: boolean | undefined): void {
  print(json ? jsonText({ formatVersion: FORMAT_VERSION, analysis, warnings: [], ...facts }) : sentence);
}

const notebook: Definition = {
  usage: "notebook <file>",
  summary: "execute a notebook, and export it as a report",
  arguments: ["an .ipynb file with TypeScript cells"],
  example:
    "notebooks/03-recut.ipynb --set candidate=data/model1-live.jsonl --set reference=data/model1-reference.jsonl --html recut.html",
  flags: [
    flag(
      "--set <name=value>",
      "replaces a value of the inputs cell: text, a path or JSON",
      named(String, { example: "cutoff=0.9" }),
    ),
    flag("--timeout <seconds>", "the longest that a cell may run", numberFlag).default(300),
    ...REPORT_FLAGS,
    flag("--write", "save the outputs, and any --set, in the notebook itself").helpGroup("Output:"),
  ],
  async run([file], options: NotebookOptions, { flags, inFlags }) {
    const { runNotebook } = await import("../notebook/run-notebook.js");
    const { failure: stop, written, warnings } = await runNotebook(file, { ...options, ...flags });
    const failure = stop && { ...stop, reason: inFlags(stop.reason) };
    const outcome =
      written.length > 0 ? `Wrote ${written.join(" and ")}.` : "Add --html FILE or --write to keep the outputs.";
    const lines = [`Every cell ran. ${outcome}`, ...warnings.map((warning) => `Warning: ${warning}`)];
    const sentence = failure ? "" : `${lines.map(plainText).join("\n")}\n`;
    report("notebook", { failure, written, warnings }, sentence, flags.json);
    if (!failure) return;
    const reason = failure.reason.split("\n").slice(0, 20).map(plainText).join("\n  ");
    process.stderr.write(
      `recut: ${plainText(`${file}, cell ${failure.cell} (${quote(failure.source)})`)} failed:\n  ${reason}\n`,
    );
    process.exitCode = EXIT.failed;
  },
};

const kernel: Definition = {
  usage: "kernel <action>",
  summary: "register the notebooks' kernel with Jupyter and VS Code",
  arguments: ["install"],
  example: "install",
  flags: [flag("--json", "print the result as JSON")],
  async run([action], _options, { flags }) {
    if (action !== "install") throw new InputError(`The only action is install, not ${quote(action)}.`);
    const { installKernel } = await import("../notebook/install-kernel.js");
    const path = await installKernel();
    report("kernel", { path }, `The kernel "TypeScript (recut)" is registered in ${plainText(path)}.\n`, flags.json);
  },
};

export const NOTEBOOK_COMMANDS = [notebook, kernel];
