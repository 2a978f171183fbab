import { defineCommand } from "../../../command/command.js";
import { listAllDisagreements } from "../../measure/comparison.js";
import { COMPARE_OPTIONS } from "../../measure/slices.js";
import { EXAMPLE_RUNS, OPTIONAL_RUNS, PAIR_OPTIONS, TALLY_OPTIONS, withRuns } from "../../pair/options.js";
import { pairRuns } from "../../pair/pair-runs.js";
import { compare } from "./compare.js";
import { viewCompare } from "./view.js";

export default defineCommand({
  name: "compare",
  topic: "judge",
  summary: "agreement, its direction, the floor and the cost, at one cutoff",
  arguments: OPTIONAL_RUNS,
  example: `${EXAMPLE_RUNS} --cutoff 0.95`,
  options: { ...COMPARE_OPTIONS, ...PAIR_OPTIONS, ...TALLY_OPTIONS },
  run: async (paths, { cutoff, groups, prices, evals, ...reading }) =>
    compare(await pairRuns(withRuns(paths, reading)), { cutoff, groups, prices, evals }),
  view: viewCompare,
  tables(result) {
    const groups = result.groups.map(({ group, members: _members, ...figures }) => ({ category: group, ...figures }));
    return {
      slices: [{ category: null, ...result.overall }, ...groups, ...result.categories],
      ...(result.ranking && { systems: result.ranking.systems, swaps: result.ranking.swaps }),
      disagreements: () => listAllDisagreements(result, result.forViews),
    };
  },
});
