import type { View } from "../report/blocks.js";
import { withoutEmptySections } from "../report/blocks.js";
import { withShortNames } from "../report/method.js";
import type { Result } from "../results/view.js";

/** The views of `results/view.ts`, one at a time. Loading them all takes longer than a small analysis. */
const LOADERS: { [Analysis in Result["analysis"]]: () => Promise<(result: Result<Analysis>) => View> } = {
  choose: async () => (await import("../grading/commands/choose/view.js")).viewChoose,
  watch: async () => (await import("../grading/commands/watch/view.js")).viewWatch,
  describe: async () => (await import("../grading/commands/describe/view.js")).viewDescribe,
  compare: async () => (await import("../grading/commands/compare/view.js")).viewCompare,
  sweep: async () => (await import("../grading/commands/sweep/view.js")).viewSweep,
  plan: async () => (await import("../grading/commands/plan/view.js")).viewPlan,
  init: async () => (await import("../grading/commands/init/view.js")).viewInit,
  register: async () => (await import("../grading/blocks/review.js")).viewRegister,
  review: async () => (await import("../grading/blocks/review.js")).viewReview,
  study: async () => (await import("../grading/commands/study/view.js")).viewStudy,
  stability: async () => (await import("../grading/commands/stability/view.js")).viewStability,
  sample: async () => (await import("../grading/commands/sample/view.js")).viewSample,
  tally: async () => (await import("../grading/commands/tally/view.js")).viewTally,
  requests: async () => (await import("../grading/commands/requests/view.js")).viewRequests,
  gate: async () => (await import("../agents/commands/gate/view.js")).viewGate,
  trim: async () => (await import("../agents/commands/trim/view.js")).viewTrim,
  campaign: async () => (await import("../agents/commands/campaign/view.js")).viewCampaign,
  billing: async () => (await import("../agents/commands/billing/view.js")).viewBilling,
  traces: async () => (await import("../agents/commands/traces/view.js")).viewTraces,
  discovery: async () => (await import("../agents/commands/discovery/view.js")).viewDiscovery,
};

export async function loadView(result: Result): Promise<View> {
  const view = (await LOADERS[result.analysis]()) as (result: Result) => View;
  return withoutEmptySections(view({ ...result, warnings: withShortNames(result) }));
}
