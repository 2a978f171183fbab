import { defineCommand } from "../../../command/command.js";
import { GATE_OPTIONS, gate } from "./gate.js";
import { viewGate } from "./view.js";

export default defineCommand({
  name: "gate",
  topic: "agent",
  summary: "recall of needed skills or fields at every threshold",
  arguments: { "<file>": "recorded scores, or payloads with theirs" },
  example: "data/skill-scores.jsonl --threshold 0.55",
  options: GATE_OPTIONS,
  run: ([file], options) => gate(file, options),
  view: viewGate,
});
