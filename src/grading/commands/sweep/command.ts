import { InputError } from "../../../base/input-error.js";
import { option, say } from "../../../base/message.js";
import { flag } from "../../../base/option-specs.js";
import { entriesOf } from "../../../base/options.js";
import { defineCommand } from "../../../command/command.js";
import { listAllDisagreements } from "../../measure/comparison.js";
import { EXAMPLE_RUNS, OPTIONAL_RUNS, PAIR_OPTIONS, TALLY_OPTIONS, withRuns } from "../../pair/options.js";
import { pairRuns } from "../../pair/pair-runs.js";
import { SWEEP_OPTIONS, sweep, sweepUnder } from "./sweep.js";
import { viewSweep } from "./view.js";

export default defineCommand({
  name: "sweep",
  topic: "judge",
  summary: "coverage, agreement and cost at every cutoff",
  arguments: OPTIONAL_RUNS,
  example: `${EXAMPLE_RUNS} --price first=0.000033 --price reference=0.014`,
  options: {
    ...SWEEP_OPTIONS,
    bar: flag("<file>", "open at a pass bar's cutoffs, and judge each re-cut in the report"),
    ...PAIR_OPTIONS,
    ...TALLY_OPTIONS,
  },
  async run(paths, { bar, cutoff, groups, prices, evals, cutoffs, target, delta, ...reading }) {
    const [runs, options] = [withRuns(paths, reading), { cutoff, groups, prices, evals, cutoffs, target, delta }];
    if (bar === undefined) return sweep(await pairRuns(runs), options);
    if (groups || entriesOf(cutoff).length > 0)
      throw new InputError(
        say`With ${option("bar")}, the groups and cutoffs are the bar's. Leave out ${option("groups")} and ${option("cutoff")}.`,
      );
    // A bar's parser is slow to load.
    const { reviewRuns } = await import("../review/review.js");
    const judged = await reviewRuns({ bar, prices, evals, ...runs });
    const { content } = judged.review.bar;
    return sweepUnder(judged, judged.pairing, { ...options, groups: content.groups, cutoff: content.cutoffs });
  },
  view: viewSweep,
  tables: ({ points, shown, forViews }) => ({ points, disagreements: () => listAllDisagreements(shown, forViews) }),
});
