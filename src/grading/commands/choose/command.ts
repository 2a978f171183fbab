import { defineCommand } from "../../../command/command.js";
import { listAllDisagreements } from "../../measure/comparison.js";
import { EXAMPLE_RUNS } from "../../pair/options.js";
import { CHOOSE_OPTIONS, choose } from "./choose.js";
import { viewChoose } from "./view.js";

export default defineCommand({
  name: "choose",
  topic: "start",
  summary: "the cheapest judge and cutoff that is proved safe, and what it saves",
  arguments: { "<reference>": CHOOSE_OPTIONS.reference.help, "<candidates...>": CHOOSE_OPTIONS.candidates.help },
  example: `${EXAMPLE_RUNS} --max-flipped 0.01 --price first=0.000033 --price reference=0.014`,
  options: CHOOSE_OPTIONS,
  run: ([reference, ...candidates], options) => choose({ reference, candidates, ...options }),
  view: viewChoose,
  tables: ({ graders, shown, forViews }) => ({
    graders,
    points: graders.flatMap(({ name, curve }) => curve.map((point) => ({ name, ...point }))),
    disagreements: () => listAllDisagreements(shown, forViews),
  }),
  protects: (runs, { questions, repeat, out }) => [runs, questions, repeat, out, out && `${out}.lock`],
});
