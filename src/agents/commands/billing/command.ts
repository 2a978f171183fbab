import { defineCommand } from "../../../command/command.js";
import { FIELD_OPTIONS } from "../../../io/records/file-options.js";
import { billing } from "./billing.js";
import { viewBilling } from "./view.js";

export default defineCommand({
  name: "billing",
  topic: "agent",
  summary: "recover each model's rates from billed calls",
  arguments: { "<file>": "calls with a model, a usage and a cost" },
  example: "data/campaign.jsonl",
  options: FIELD_OPTIONS,
  run: ([file], options) => billing(file, options),
  view: viewBilling,
});
