import { defineCommand } from "../../../command/command.js";
import { toReviewSuite } from "../../blocks/review-suite.js";
import { STUDY_OPTIONS, study } from "./study.js";
import { viewStudy } from "./view.js";

export default defineCommand({
  name: "study",
  topic: "judge",
  summary: "several comparisons, their bar and prices, as one report",
  arguments: { "<file>": "the study's YAML file" },
  example: "data/study.yaml",
  options: STUDY_OPTIONS,
  run: ([file], options) => study(file, options),
  view: viewStudy,
  outcome: ({ decidingOutcome }) => decidingOutcome ?? "pass",
  suites: ({ comparisons }, options) =>
    comparisons.flatMap(({ name, review }) => (review ? toReviewSuite(name, review, options) : [])),
});
