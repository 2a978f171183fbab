import { defineCommand } from "../../../command/command.js";
import { TRIM_OPTIONS, trim } from "./trim.js";
import { viewTrim } from "./view.js";

export default defineCommand({
  name: "trim",
  topic: "agent",
  summary: "replay payload trimming: the saving by tool, and what it drops",
  arguments: { "<file>": "recorded payloads with their scores" },
  example: "data/payloads.jsonl --threshold 0.35",
  options: TRIM_OPTIONS,
  run: ([file], options) => trim(file, options),
  view: viewTrim,
});
