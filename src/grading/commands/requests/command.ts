import { defineCommand } from "../../../command/command.js";
import { REQUESTS_OPTIONS, requests } from "./requests.js";
import { viewRequests } from "./view.js";

export default defineCommand({
  name: "requests",
  topic: "judge",
  summary: "check that two sets of request bodies are byte-identical",
  arguments: {
    "<a>": "rows with an id, and a request or a request_hash",
    "<b>": "the same, to compare with; the sides are a and b",
  },
  example: "data/requests-measured.jsonl data/requests-shipped.jsonl --answers",
  options: REQUESTS_OPTIONS,
  run: ([a, b = ""], options) => requests(a, b, options),
  view: viewRequests,
  outcome: ({ different, onlyA, onlyB }) => (different + onlyA + onlyB > 0 ? "fail" : "pass"),
});
