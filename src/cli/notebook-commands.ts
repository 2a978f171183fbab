import { dirname } from "node:path";
import type { Command as Program } from "commander";
import { shellWord } from "../base/flags.js";
import { InputError } from "../base/input-error.js";
import { pick } from "../base/objects.js";
import { flag, numeric, toggle } from "../base/option-specs.js";
import { named, pathFlag, repeated } from "../base/parsers.js";
import { FORMAT_VERSION } from "../base/result.js";
import { quote } from "../base/words.js";
import type { Usage } from "../command/command.js";
import { EXAMPLE_RUNS } from "../grading/pair/options.js";
import { READ_OPTIONS } from "../grading/read/options.js";
import { jsonText } from "../report/json.js";
import { plainText } from "../report/plain-text.js";
import { declare } from "./command.js";
import { EXIT, OUTPUT_OPTIONS } from "./output.js";
import { print } from "./terminal.js";

const DEFAULT_NOTEBOOK = "recut.ipynb";

function report(analysis: string, facts: object, sentence: string, json: boolean | undefined): void {
  print(json ? jsonText({ formatVersion: FORMAT_VERSION, analysis, warnings: [], ...facts }) : sentence);
}

const LAB = {
  name: "lab",
  topic: "notebook",
  summary: "write a notebook for your two runs, and open it in JupyterLab",
  arguments: {
    "[reference]": "the trusted judge's run; or, alone, a notebook to open",
    "[candidate]": "the cheap judge's run",
  },
  example: `${EXAMPLE_RUNS} --out my-judges.ipynb --no-open`,
  options: {
    out: flag("<file>", `the notebook to write; it never replaces a file (default: ${DEFAULT_NOTEBOOK})`, pathFlag),
    noOpen: toggle("only write the notebook, which needs no JupyterLab"),
    jupyter: flag<readonly string[]>("<flag>", "a flag for JupyterLab, as in --jupyter=--port=9000", repeated),
    ...READ_OPTIONS,
    ...pick(OUTPUT_OPTIONS, "json"),
  },
} satisfies Usage;

const NOTEBOOK = {
  name: "notebook",
  topic: "notebook",
  summary: "execute a notebook, and export it as a report",
  arguments: { "<file>": "an .ipynb file with TypeScript cells" },
  example:
    "notebooks/03-recut.ipynb --set candidate=data/model1-live.jsonl --set reference=data/model1-reference.jsonl --html recut.html",
  options: {
    set: flag<Record<string, string>>(
      "<name=value>",
      "replaces a value of the inputs cell: text, a path or JSON",
      named(String, { example: "cutoff=0.9" }),
    ),
    timeout: numeric("<seconds>", "the longest that a cell may run (default: 300)"),
    ...pick(OUTPUT_OPTIONS, "json", "html", "markdown"),
    write: { ...toggle("save the outputs, and any --set, in the notebook itself"), heading: "Output:" },
  },
} satisfies Usage;

const KERNEL = {
  name: "kernel",
  topic: "notebook",
  summary: "register the notebooks' kernel with Jupyter and VS Code",
  arguments: { "<action>": "install" },
  example: "install",
  options: pick(OUTPUT_OPTIONS, "json"),
} satisfies Usage;

/** These analyse nothing, so they have no result or view. */
export function addNotebookCommands(program: Program): void {
  declare(program, LAB, async ([first, candidate], { jupyter = [], json, ...writing }) => {
    const { openLab, requireLab, requireRecutFrom } = await import("../notebook/lab.js");
    const { out = DEFAULT_NOTEBOOK, noOpen, ...reading } = writing;
    if (candidate === undefined && (Object.keys(writing).length > 0 || !/\.ipynb$/i.test(first ?? out)))
      throw new InputError("To write a notebook, name the trusted judge's run and then the cheap judge's.");
    const notebook = candidate === undefined ? first : out;
    requireRecutFrom(dirname(notebook ?? "."));
    if (!noOpen) requireLab();
    if (candidate !== undefined) {
      const { writeStarter } = await import("../notebook/starter.js");
      await writeStarter(out, first, candidate, reading);
      const next = noOpen
        ? `Open it with: recut lab ${shellWord(out)}`
        : "In JupyterLab, choose Run, then Run All Cells.";
      report("lab", { written: [out] }, `${plainText(`Wrote ${out}. ${next}`)}\n`, json);
    }
    if (!noOpen) await openLab(notebook, jupyter);
  });
  declare(program, NOTEBOOK, async ([file], { timeout = 300, json, ...options }) => {
    const { runNotebook } = await import("../notebook/run-notebook.js");
    const { failure, written, warnings } = await runNotebook(file, { ...options, timeout });
    const outcome =
      written.length > 0 ? `Wrote ${written.join(" and ")}.` : "Add --html FILE or --write to keep the outputs.";
    const lines = [`Every cell ran. ${outcome}`, ...warnings.map((warning) => `Warning: ${warning}`)];
    const sentence = failure ? "" : `${lines.map(plainText).join("\n")}\n`;
    report("notebook", { failure, written, warnings }, sentence, json);
    if (!failure) return;
    const reason = failure.reason.split("\n").slice(0, 20).map(plainText).join("\n  ");
    process.stderr.write(
      `recut: ${plainText(`${file}, cell ${failure.cell} (${quote(failure.source)})`)} failed:\n  ${reason}\n`,
    );
    process.exitCode = EXIT.fail;
  });
  declare(program, KERNEL, async ([action], { json }) => {
    if (action !== "install") throw new InputError(`The only action is install, not ${quote(action)}.`);
    const { installKernel } = await import("../notebook/install-kernel.js");
    const path = await installKernel();
    report("kernel", { path }, `The kernel "TypeScript (recut)" is registered in ${plainText(path)}.\n`, json);
  });
}
