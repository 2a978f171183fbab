import { defineCommand } from "../../../command/command.js";
import { READ_OPTIONS } from "../../read/options.js";
import { describeRun } from "./describe.js";
import { viewDescribe } from "./view.js";

export default defineCommand({
  name: "describe",
  topic: "judge",
  summary: "what a file holds, and which column became which field",
  arguments: { "<file>": "a run" },
  example: "data/model2-live.jsonl",
  options: READ_OPTIONS,
  run: ([file], options) => describeRun(file, options),
  view: viewDescribe,
  tables: ({ rows, passed, failed, ungraded, passRate, verdicts, meanScore, categories }) => ({
    slices: [{ category: null, rows, passed, failed, ungraded, passRate, verdicts, meanScore }, ...categories],
  }),
});
