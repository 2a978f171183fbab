import { defineCommand } from "../../../command/command.js";
import { PLAN_OPTIONS, plan } from "./plan.js";
import { viewPlan } from "./view.js";

export default defineCommand({
  name: "plan",
  topic: "judge",
  summary: "how many rows it takes to show an agreement",
  example: "--target 0.99 --agreement 0.997",
  options: PLAN_OPTIONS,
  run: (_paths, options) => plan(options),
  view: viewPlan,
});
