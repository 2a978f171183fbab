import { defineCommand } from "../../../command/command.js";
import { DISCOVERY_OPTIONS, discovery } from "./discovery.js";
import { viewDiscovery } from "./view.js";

export default defineCommand({
  name: "discovery",
  topic: "agent",
  summary: "how often tool search finds what a request needs",
  arguments: {
    "<catalogue>": "the tools; their side is catalogue",
    "<queries>": "requests, each with the tools that it needs",
  },
  example: "data/tools.json data/tool-queries.jsonl",
  options: DISCOVERY_OPTIONS,
  run: ([catalogue, queries = ""], options) => discovery(catalogue, queries, options),
  view: viewDiscovery,
});
