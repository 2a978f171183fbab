import { join } from "node:path";
import { flag, type OptionSpec } from "../../../base/option-specs.js";
import { pathFlag } from "../../../base/parsers.js";
import { defineCommand } from "../../../command/command.js";
import { EXAMPLE_RUNS, nameRuns, PAIR_OPTIONS, RUN_ARGUMENTS } from "../../pair/options.js";
import { READ_OPTIONS } from "../../read/options.js";
import { init } from "./init.js";
import { viewInit } from "./view.js";

export default defineCommand({
  name: "init",
  topic: "judge",
  summary: "write a commented study and bar for two runs",
  arguments: RUN_ARGUMENTS,
  example: `${EXAMPLE_RUNS} --out my-study`,
  options: {
    out: flag("<folder>", "where to write them (default: here)", pathFlag),
    ...READ_OPTIONS,
    questions: PAIR_OPTIONS.questions as OptionSpec<readonly string[]>,
    repeat: PAIR_OPTIONS.repeat as OptionSpec<string>,
  },
  run: (paths, { out = ".", ...reading }) => init({ ...nameRuns(paths), ...reading }, out),
  view: viewInit,
  hasNoTable: true,
  protects: (_paths, { out = "." }) => [join(out, "study.yaml"), join(out, "bar.yaml")],
});
