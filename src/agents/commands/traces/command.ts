import { omit, pick } from "../../../base/objects.js";
import { flag } from "../../../base/option-specs.js";
import { pathFlag } from "../../../base/parsers.js";
import { defineCommand } from "../../../command/command.js";
import { jsonText } from "../../../report/json.js";
import { TRACES_OPTIONS, traces } from "./traces.js";
import { viewTraces } from "./view.js";

export default defineCommand({
  name: "traces",
  topic: "agent",
  summary: "split an agent's input by source, and replay ways to shrink it",
  arguments: { "<paths...>": "an agent's logs, or folders of them, such as ~/.claude/projects" },
  example: "data/traces.jsonl --tools data/tools.json --model claude-opus-5",
  options: { ...TRACES_OPTIONS, keepList: flag("<file>", "write the tools to keep, as JSON", pathFlag) },
  run: (paths, options) => traces(paths, omit(options, "keepList")),
  view: viewTraces,
  tables: ({ tools }) => ({ tools }),
  files: (result, { keepList }) => [
    keepList && [
      keepList,
      jsonText(pick(result, "formatVersion", "recommendation", "keep", "alwaysLoaded", "unusedTools")),
    ],
  ],
});
