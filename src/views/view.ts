import type { BillingResult } from "../agents/billing.js";
import type { CampaignResult } from "../agents/campaign.js";
import type { GateResult } from "../agents/gate.js";
import type { TracesResult } from "../agents/traces.js";
import type { TrimResult } from "../agents/trim-replay.js";
import type { PlanResult } from "../decisions/plan.js";
import type { ReviewResult } from "../decisions/review.js";
import type { SampleResult } from "../decisions/sample.js";
import type { StabilityResult } from "../decisions/stability.js";
import type { StudyResult } from "../decisions/study.js";
import type { SweepResult } from "../decisions/sweep.js";
import type { InitResult } from "../documents/init.js";
import type { RegisterResult } from "../documents/register.js";
import type { CompareResult } from "../grading/compare.js";
import type { DescribeResult } from "../grading/describe.js";
import type { RequestsResult } from "../grading/requests.js";
import type { TallyResult } from "../grading/tally-table.js";
import { InputError } from "../input-error.js";
import type { DiscoveryResult } from "../read/traces/discovery.js";
import { viewBilling } from "./billing.js";
import type { View } from "./blocks.js";
import { viewCampaign } from "./campaign.js";
import { viewCompare } from "./compare.js";
import { viewDescribe } from "./describe.js";
import { viewDiscovery } from "./discovery.js";
import { viewGate } from "./gate.js";
import { withShortNames } from "./method.js";
import { viewPlan } from "./plan.js";
import { viewRequests } from "./requests.js";
import { viewRegister, viewReview } from "./review.js";
import { viewInit, viewSample } from "./sample.js";
import { viewStability } from "./stability.js";
import { viewStudy } from "./study.js";
import { viewSweep } from "./sweep.js";
import { viewTally } from "./tally.js";
import { viewTraces } from "./traces.js";
import { viewTrim } from "./trim.js";

type AnyResult =
  | DescribeResult
  | CompareResult
  | SweepResult
  | TallyResult
  | RequestsResult
  | GateResult
  | TrimResult
  | CampaignResult
  | BillingResult
  | TracesResult
  | DiscoveryResult
  | PlanResult
  | InitResult
  | RegisterResult
  | ReviewResult
  | StudyResult
  | StabilityResult
  | SampleResult;

/** What an analysis returns: any of them, or one by its command's name, as in `Result<"compare">`. */
export type Result<Analysis extends AnyResult["analysis"] = AnyResult["analysis"]> = Extract<
  AnyResult,
  { analysis: Analysis }
>;

function fullView(result: Result): View {
  switch (result?.analysis) {
    case "describe":
      return viewDescribe(result);
    case "compare":
      return viewCompare(result);
    case "sweep":
      return viewSweep(result);
    case "plan":
      return viewPlan(result);
    case "init":
      return viewInit(result);
    case "register":
      return viewRegister(result);
    case "review":
      return viewReview(result);
    case "study":
      return viewStudy(result);
    case "stability":
      return viewStability(result);
    case "sample":
      return viewSample(result);
    case "tally":
      return viewTally(result);
    case "requests":
      return viewRequests(result);
    case "gate":
      return viewGate(result);
    case "trim":
      return viewTrim(result);
    case "campaign":
      return viewCampaign(result);
    case "billing":
      return viewBilling(result);
    case "traces":
      return viewTraces(result);
    case "discovery":
      return viewDiscovery(result);
    default:
      throw new InputError("Expected the result of an analysis, such as compare(pairing). Is an await missing?");
  }
}

/** With the sections that these runs leave empty. */
export function wholeViewOf(result: Result): View {
  return fullView(result?.warnings ? { ...result, warnings: withShortNames(result) } : result);
}

export function viewOf(result: Result): View {
  const view = wholeViewOf(result);
  return { ...view, sections: view.sections.filter(({ blocks }) => blocks.length > 0) };
}
