import { defineCommand } from "../../../command/command.js";
import { CAMPAIGN_OPTIONS, campaign } from "./campaign.js";
import { viewCampaign } from "./view.js";

export default defineCommand({
  name: "campaign",
  topic: "agent",
  summary: "compare arms over tasks, and price their tokens again",
  arguments: { "<file>": "one row for each run" },
  example: "data/campaign.jsonl --baseline plain --model claude-opus-5 --helper-price 0.042",
  options: CAMPAIGN_OPTIONS,
  run: ([file], options) => campaign(file, options),
  view: viewCampaign,
});
