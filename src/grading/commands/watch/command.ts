import { defineCommand } from "../../../command/command.js";
import { toWatchSuite, viewWatch } from "./view.js";
import { WATCH_OPTIONS, watch } from "./watch.js";

export default defineCommand({
  name: "watch",
  topic: "start",
  summary: "raise an alarm when a live grader's audits show a drift",
  arguments: { "<logs...>": "the logs of a two-stage grader, oldest first, each of one whole run" },
  example: "data/audited-1.jsonl data/audited-2.jsonl --target 0.99",
  options: WATCH_OPTIONS,
  run: (logs, options) => watch(logs, options),
  view: viewWatch,
  tables: ({ runs }) => ({ runs }),
  outcome: ({ outcome }) => (outcome === "alarm" ? "fail" : "pass"),
  suites: (result) => [toWatchSuite(result)],
});
