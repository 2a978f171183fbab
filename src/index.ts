export { type BillingResult, billing } from "./agents/commands/billing/billing.js";
export { type CampaignOptions, type CampaignResult, campaign } from "./agents/commands/campaign/campaign.js";
export { type DiscoveryOptions, type DiscoveryResult, discovery } from "./agents/commands/discovery/discovery.js";
export { type GateOptions, type GateResult, gate } from "./agents/commands/gate/gate.js";
export { type TracesOptions, type TracesResult, traces } from "./agents/commands/traces/traces.js";
export { type TrimReplayOptions, type TrimResult, trim } from "./agents/commands/trim/trim.js";
export type { Cutoff } from "./base/cutoff.js";
export { InputError } from "./base/input-error.js";
export type { Message } from "./base/message.js";
export { registeredCutoffs } from "./grading/bar/registered-cutoffs.js";
export { type ChooseOptions, type ChooseResult, choose } from "./grading/commands/choose/choose.js";
export { type CompareResult, compare } from "./grading/commands/compare/compare.js";
export { type DescribeResult, describeRun } from "./grading/commands/describe/describe.js";
export { type DiffOptions, type DiffResult, diff } from "./grading/commands/diff/diff.js";
export {
  type GradeOptions,
  type GradeProgress,
  type GradeResult,
  grade,
  type JudgeModule,
} from "./grading/commands/grade/grade.js";
export { type PlanOptions, type PlanResult, plan } from "./grading/commands/plan/plan.js";
export { type RegisterOptions, type RegisterResult, register } from "./grading/commands/register/register.js";
export { type RequestsOptions, type RequestsResult, requests } from "./grading/commands/requests/requests.js";
export { type ReviewOptions, type ReviewResult, review } from "./grading/commands/review/review.js";
export { type SampleOptions, type SampleResult, sample } from "./grading/commands/sample/sample.js";
export { type StabilityOptions, type StabilityResult, stability } from "./grading/commands/stability/stability.js";
export { type StudyOptions, type StudyResult, study } from "./grading/commands/study/study.js";
export { type SweepOptions, type SweepResult, sweep } from "./grading/commands/sweep/sweep.js";
export { type WatchOptions, type WatchResult, watch } from "./grading/commands/watch/watch.js";
export type { CompareOptions } from "./grading/measure/slices.js";
export type { PairOptions, TallyOptions } from "./grading/pair/options.js";
export { type PairedRow, pairedRows, pairRuns } from "./grading/pair/pair-runs.js";
export type { Pairing } from "./grading/pair/pairing.js";
export type { ReadOptions } from "./grading/read/options.js";
export type { FieldOptions } from "./io/records/file-options.js";
export type { Source } from "./io/records/records.js";
export type { SectionName } from "./notebook/section-names.js";
export { show } from "./notebook/show.js";
export { type ResultTable, toTable } from "./notebook/to-table.js";
export { toHtml, toMarkdown, toText } from "./results/report.js";
export type { Result } from "./results/view.js";
export type { Interval, PairedCounts, Proportion } from "./stats/counts.js";
export { type FisherTest, fisherExact } from "./stats/fisher.js";
export { holm } from "./stats/holm.js";
export { clopperPearson, wilson } from "./stats/intervals.js";
export { type CountTable, cohenKappa, weightedKappa } from "./stats/kappa.js";
export { exactMcNemar, type McNemarTest } from "./stats/mcnemar.js";
export { newcombePaired } from "./stats/newcombe.js";
