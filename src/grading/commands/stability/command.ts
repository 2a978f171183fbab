import { defineCommand } from "../../../command/command.js";
import { shortNames } from "../../../report/method.js";
import { STABILITY_OPTIONS, stability } from "./stability.js";
import { viewStability } from "./view.js";

export default defineCommand({
  name: "stability",
  topic: "judge",
  summary: "follow one judge's scores across runs",
  arguments: { "<runs...>": "two runs or more, oldest first; their sides are run1, run2 and so on" },
  example: "data/model1-reference.jsonl data/model2-reference.jsonl",
  options: STABILITY_OPTIONS,
  run: (runs, options) => stability(runs, options),
  view: viewStability,
  tables({ runs, steps, inputs }) {
    const names = shortNames(inputs.map(({ name }) => name));
    return {
      runs: runs.map((run) => ({ ...run, name: names.get(run.name) })),
      steps: steps.map((step) => ({ ...step, from: names.get(step.from), to: names.get(step.to) })),
    };
  },
});
