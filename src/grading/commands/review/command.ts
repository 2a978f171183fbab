import { omit } from "../../../base/objects.js";
import { defineCommand } from "../../../command/command.js";
import { toReviewSuite } from "../../blocks/review-suite.js";
import { listAllDisagreements } from "../../measure/comparison.js";
import { EXAMPLE_RUNS, OPTIONAL_RUNS, PAIR_OPTIONS, TALLY_OPTIONS, withRuns } from "../../pair/options.js";
import { REVIEW_OPTIONS, review } from "./review.js";
import { viewReview } from "./view.js";

export default defineCommand({
  name: "review",
  topic: "start",
  summary: "judge a run against a pass bar",
  arguments: OPTIONAL_RUNS,
  example: `${EXAMPLE_RUNS} --bar data/bar.yaml --cutoff recall=0.95`,
  options: { ...REVIEW_OPTIONS, ...omit(PAIR_OPTIONS, "rankBy"), ...TALLY_OPTIONS },
  run: (paths, options) => review(withRuns(paths, options)),
  view: viewReview,
  tables: ({ criteria, recut, comparison, forViews }) => ({
    checks: criteria.flatMap(({ checks }, index) => checks.map((check) => ({ criterion: index + 1, recut, ...check }))),
    disagreements: () => listAllDisagreements(comparison, forViews),
  }),
  outcome: ({ decidingOutcome }) => decidingOutcome,
  suites: (result, options) => [toReviewSuite("Pass bar", result, options)],
});
