import { InputError } from "../../base/input-error.js";
import { type Message, option, say } from "../../base/message.js";
import { type OptionsOf, toggle } from "../../base/option-specs.js";
import type { Outcome, ResultOf } from "../../base/result.js";
import { list, quote } from "../../base/words.js";
import { type ComparedAtCutoffs, type Comparison, compareAtCutoffs } from "../measure/comparison.js";
import { type CompareOptions, findSlices, resolveCutoffs } from "../measure/slices.js";
import type { UnlistedRows } from "../pair/disagreements.js";
import type { Pairing } from "../pair/pairing.js";
import type { Change, ChangeDirection } from "./amendments.js";
import type { Bar } from "./bar-schema.js";
import type { CriterionResult } from "./criteria.js";
import { countRowsToSettle, type Judgement, judgeRun, listChecks } from "./judgement.js";
import { bySlice, type Cutoffs, passingRecut, resolveRecut } from "./recut.js";

export interface Amendment {
  readonly registeredAt: string;
  readonly reason: string | null;
  readonly direction: ChangeDirection;
  readonly changes: readonly Change[];
  /** Whether any run was declared as seen with it, or since. */
  readonly namesSeen: boolean;
}

/** A bar, and what its lock says of it. */
export interface BarRecord {
  readonly name: string;
  /** Of its content: comments, layout and the order of keys do not count. */
  readonly sha256: string;
  readonly content: Bar;
  /** When it was first registered; null if never. */
  readonly registeredAt: string | null;
  readonly commit: string | null;
  readonly amendments: readonly Amendment[];
  /** The runs that were declared as already seen. */
  readonly seen: readonly { readonly name: string; readonly sha256: string }[];
}

export type BarStanding = "unregistered" | "registered" | "amended";

export function findStanding({ registeredAt, amendments }: BarRecord): BarStanding {
  if (registeredAt === null) return "unregistered";
  return amendments.length > 0 ? "amended" : "registered";
}

/** What can be shown of whether a run was known when the bar was written. */
export interface RunStanding {
  readonly name: string;
  /** Null for rows from memory, which have no fingerprint. */
  readonly seen: boolean | null;
  /** Which of the two git history has first. */
  readonly committed: "barFirst" | "runFirst" | "together" | "unknown";
}

/** A run against its bar as first registered. */
export interface OriginalJudgement extends Judgement {
  readonly content: Bar;
  /** Why that bar cannot be applied to these runs, which leaves it inconclusive. */
  readonly fault: string | null;
}

/** A bar, and what can be shown of whether it was set before its runs were seen. */
export interface BarHistory {
  readonly bar: BarRecord;
  readonly runs: readonly RunStanding[];
  /** The reading options in force that the bar does not fix, as flags. */
  readonly readingNotFixed: readonly string[];
  /** Null where the bar was never amended. */
  readonly beforeAmendments: OriginalJudgement | null;
}

/**
 * What speaks for a run that meets an amended bar, and not the bar as first registered.
 * - `confirmed`: the amendment named the runs that prompted it, and this is another.
 * - `unnamed`: it named none, so this run may have prompted it.
 * - `seen`: this run is among them.
 * - `noFingerprint`: rows from memory, or a tally, cannot be told from them.
 */
export type AmendedPass = "confirmed" | "unnamed" | "seen" | "noFingerprint";

export interface Review extends Judgement, BarHistory {
  /** By the bar as first registered; null where it was never amended. */
  readonly outcomeBeforeAmendments: Outcome | null;
  /** Null unless the run passes only by an amendment. */
  readonly amendedPass: AmendedPass | null;
  /**
   * What the exit code follows: `outcome`, but inconclusive for a pass that an amendment may have been fitted to. With
   * `requireOriginal` it is the outcome before any amendment.
   */
  readonly decidingOutcome: Outcome;
  readonly registration: "registered" | "unregistered";
  /** True where `outcome` is at stricter cutoffs than the bar's own, chosen after looking. */
  readonly recut: boolean;
  readonly recutTo: Cutoffs | null;
  readonly outcomeBeforeRecut: Outcome | null;
  readonly criteriaBeforeRecut: readonly CriterionResult[] | null;
  /** On a failure, the loosest stricter cutoffs that would have passed. They too are chosen after looking. */
  readonly wouldPassAt: Cutoffs | null;
  /** Where it is inconclusive for lack of rows: about how many more would settle it, at the rates seen. */
  readonly moreRows: number | null;
  /** The figures at the cutoffs that `outcome` is for. */
  readonly comparison: Comparison;
}

export interface ReviewResult extends ResultOf<"review", UnlistedRows>, Review {}

export const REQUIREMENTS = {
  requireRegistered: toggle("refuse an unregistered bar, and any re-cut"),
  requireOriginal: toggle("the same, and let the bar as first registered decide, whatever its amendments"),
};
export type Requirements = OptionsOf<typeof REQUIREMENTS>;

/** The option that asks for a registered bar, if any does. */
export function findRequirement({ requireRegistered, requireOriginal }: Requirements): Message | null {
  if (requireOriginal) return option("requireOriginal");
  return requireRegistered ? option("requireRegistered") : null;
}

function warnOfUnjudged(judgement: Judgement): string[] {
  const skipped = listChecks(judgement, "skipped").filter(({ handled }) => handled > 0);
  const names = list([...new Set(skipped.map(({ slice }) => quote(slice)))], 5);
  const warning = `The cheap judge handles rows in ${names}, but none is compared, so no criterion for each slice was judged there.`;
  return skipped.length > 0 ? [warning] : [];
}

function findAmendedPass(
  { bar, runs, beforeAmendments }: BarHistory,
  outcome: Outcome,
  { source }: Pairing,
): AmendedPass | null {
  if (outcome !== "pass" || !beforeAmendments || beforeAmendments.outcome === "pass") return null;
  if (runs.some(({ seen }) => seen)) return "seen";
  const mayEase = bar.amendments.filter(({ direction, changes }) => direction !== "tightened" && changes.length > 0);
  if (!(mayEase.at(-1) ?? bar.amendments.at(-1))?.namesSeen) return "unnamed";
  return source === "tally" || runs.some(({ seen }) => seen === null) ? "noFingerprint" : "confirmed";
}

/** A review, and the comparison that it was judged on. */
export interface Reviewed extends ComparedAtCutoffs {
  readonly review: Review;
}

export function reviewPairing(
  pairing: Pairing,
  barHistory: BarHistory,
  { cutoff, prices, evals, groups, ...requirements }: CompareOptions & Requirements,
): Reviewed {
  const { tally } = pairing;
  const bar = barHistory.bar.content;
  const recut = resolveRecut(tally, bar, cutoff);
  const requirement = findRequirement(requirements);
  if (requirement && recut)
    throw new InputError(say`${requirement} allows no re-cut: the review must be at the bar's own cutoffs.`);
  const cutoffs = recut ?? bar.cutoffs;
  const compared = compareAtCutoffs(pairing, { cutoff: cutoffs, groups: groups ?? bar.groups, prices, evals });
  const { comparison, warnings } = compared;
  const before = judgeRun(tally, bar, bar.cutoffs);
  const judgement = recut ? judgeRun(tally, bar, recut) : before;
  const slices = findSlices(tally, bar.groups);
  const original = barHistory.beforeAmendments;
  const amendedPass = findAmendedPass(barHistory, judgement.outcome, pairing);
  const asAmended = amendedPass === null || amendedPass === "confirmed" ? judgement.outcome : "inconclusive";
  const review: Review = {
    outcome: judgement.outcome,
    outcomeBeforeAmendments: original?.outcome ?? null,
    amendedPass,
    decidingOutcome: requirements.requireOriginal && original ? original.outcome : asAmended,
    registration: barHistory.bar.registeredAt === null ? "unregistered" : "registered",
    recut: recut !== null,
    recutTo: recut && bySlice(slices, resolveCutoffs(slices, recut), resolveCutoffs(slices, bar.cutoffs)),
    outcomeBeforeRecut: recut && before.outcome,
    criteria: judgement.criteria,
    criteriaBeforeRecut: recut && before.criteria,
    safeguards: judgement.safeguards,
    wouldPassAt: judgement.outcome === "fail" ? passingRecut(tally, bar, judgement, cutoffs) : null,
    moreRows: countRowsToSettle(judgement, comparison.overall.rows),
    ...barHistory,
    comparison,
  };
  return { ...compared, review, warnings: [...warnings, ...warnOfUnjudged(judgement)] };
}
