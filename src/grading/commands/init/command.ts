import { join } from "node:path";
import { defineCommand } from "../../../command/command.js";
import { EXAMPLE_RUNS, nameRuns, RUN_ARGUMENTS } from "../../pair/options.js";
import { INIT_OPTIONS, init } from "./init.js";
import { viewInit } from "./view.js";

export default defineCommand({
  name: "init",
  topic: "judge",
  summary: "write a commented study and bar for two runs",
  arguments: RUN_ARGUMENTS,
  example: `${EXAMPLE_RUNS} --out my-study`,
  options: INIT_OPTIONS,
  run: (paths, options) => init({ ...nameRuns(paths), ...options }),
  view: viewInit,
  hasNoTable: true,
  protects: (_paths, { out = "." }) => [join(out, "study.yaml"), join(out, "bar.yaml")],
});
