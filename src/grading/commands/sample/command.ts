import { defineCommand } from "../../../command/command.js";
import { sealPathOf } from "../../../io/files/seal-path.js";
import { EXAMPLE_RUNS, nameRuns, RUN_ARGUMENTS } from "../../pair/options.js";
import { DEFAULT_SHEET, SAMPLE_OPTIONS, sample } from "./sample.js";
import { viewSample } from "./view.js";

export default defineCommand({
  name: "sample",
  topic: "judge",
  summary: "draw answers for people to label, blind and stratified",
  arguments: RUN_ARGUMENTS,
  example: `${EXAMPLE_RUNS} --size 120 --out labels.csv`,
  options: SAMPLE_OPTIONS,
  run: (paths, options) => sample({ ...nameRuns(paths), ...options }),
  view: viewSample,
  protects: (_paths, { out = DEFAULT_SHEET }) => [out, sealPathOf(out)],
});
