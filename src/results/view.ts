import { viewCampaign } from "../agents/commands/campaign/view.js";
import { viewGate } from "../agents/commands/gate/view.js";
import { viewTrim } from "../agents/commands/trim/view.js";
import { viewBilling } from "../agents/commands/billing/view.js";
import { viewDiscovery } from "../agents/commands/discovery/view.js";
import { viewTraces } from "../agents/commands/traces/view.js";
import { InputError } from "../base/input-error.js";
import { viewChoose } from "../grading/commands/choose/view.js";
import { viewRequests } from "../grading/commands/requests/view.js";
import { viewSample } from "../grading/commands/sample/view.js";
import { viewStability } from "../grading/commands/stability/view.js";
import { viewCompare } from "../grading/commands/compare/view.js";
import { viewDescribe } from "../grading/commands/describe/view.js";
import { viewInit } from "../grading/commands/init/view.js";
import { viewPlan } from "../grading/commands/plan/view.js";
import { viewRegister, viewReview } from "../grading/blocks/review.js";
import { viewStudy } from "../grading/commands/study/view.js";
import { viewSweep } from "../grading/commands/sweep/view.js";
import { viewTally } from "../grading/commands/tally/view.js";
import { viewWatch } from "../grading/commands/watch/view.js";
import { type View, withoutEmptySections } from "../report/blocks.js";
import { withShortNames } from "../report/method.js";

/** Each analysis's view, under its command's name. */
const VIEWS = {
  choose: viewChoose,
  watch: viewWatch,
  describe: viewDescribe,
  compare: viewCompare,
  sweep: viewSweep,
  plan: viewPlan,
  init: viewInit,
  register: viewRegister,
  review: viewReview,
  study: viewStudy,
  stability: viewStability,
  sample: viewSample,
  tally: viewTally,
  requests: viewRequests,
  gate: viewGate,
  trim: viewTrim,
  campaign: viewCampaign,
  billing: viewBilling,
  traces: viewTraces,
  discovery: viewDiscovery,
};

type AnyResult = Parameters<(typeof VIEWS)[keyof typeof VIEWS]>[0];

/** What an analysis returns: any of them, or one by its command's name, as in `Result<"compare">`. */
export type Result<Analysis extends AnyResult["analysis"] = AnyResult["analysis"]> = Extract<
  AnyResult,
  { analysis: Analysis }
>;

export function requireResult(result: Result): void {
  if (!Object.hasOwn(VIEWS, result?.analysis))
    throw new InputError("Expected the result of an analysis, such as compare(pairing). Is an await missing?");
}

/** With the sections that these runs leave empty. */
export function buildWholeView(result: Result): View {
  requireResult(result);
  const view = VIEWS[result.analysis] as (result: Result) => View;
  return view({ ...result, warnings: withShortNames(result) });
}

export function buildView(result: Result): View {
  return withoutEmptySections(buildWholeView(result));
}
