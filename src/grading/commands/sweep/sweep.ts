import { groupBy } from "../../../base/group-by.js";
import { InputError } from "../../../base/input-error.js";
import { fieldOption, type Message, option, say } from "../../../base/message.js";
import { flag, type OptionsOf } from "../../../base/option-specs.js";
import { entriesOf, requireKnownOptions, requireShare } from "../../../base/options.js";
import { numberList } from "../../../base/parsers.js";
import { type ResultOf, toResult } from "../../../base/result.js";
import { count } from "../../../base/words.js";
import type { Review } from "../../bar/judged-run.js";
import { packRecuttables, type Recuttables } from "../../bar/recuttable.js";
import { type Calibration, measureCalibration } from "../../measure/calibration.js";
import { type ComparedAtCutoffs, type Comparison, compareAtCutoffs } from "../../measure/comparison.js";
import {
  measurePoint,
  recordedCutoffs,
  requireProbabilities,
  type SweepPoint,
  usableCutoffs,
  walkCutoffs,
} from "../../measure/curve.js";
import { shortenCutoff } from "../../measure/short-cutoff.js";
import { COMPARE_OPTIONS, findSlices } from "../../measure/slices.js";
import type { UnlistedRows } from "../../pair/disagreements.js";
import type { Pairing } from "../../pair/pairing.js";
import { scaleOf } from "../../pair/tally.js";
import { type Certificate, certifySlices } from "../../proof/certificate.js";
import { CLAIM_OPTIONS, readClaim } from "../../proof/claim.js";
import type { ReviewedRuns } from "../review/review.js";

export const SWEEP_OPTIONS = {
  ...COMPARE_OPTIONS,
  cutoff: { ...COMPARE_OPTIONS.cutoff, help: "the cutoff that the report shows in full" },
  cutoffs: flag<readonly number[]>("<a,b>", "the cutoffs to try (default: every recorded probability)", numberList),
  ...CLAIM_OPTIONS,
};
export type SweepOptions = OptionsOf<typeof SWEEP_OPTIONS>;

interface ShortCutoffs {
  /** For each of the points for all rows, the shortest number that handles the same rows. */
  readonly shortCutoffs: readonly number[];
}

export interface SweepResult extends ResultOf<"sweep", Recuttables & UnlistedRows & ShortCutoffs> {
  /** All rows, then each group, then each category; within each, from the loosest cutoff to the strictest. */
  readonly points: readonly SweepPoint[];
  readonly cutoffsAre: "recorded" | "given";
  /** For all rows, each group and each category. Empty without a target. */
  readonly certified: readonly Certificate[];
  readonly calibration: readonly Calibration[];
  /** The full comparison at `cutoff`; with none, at the cutoff certified for all rows; failing that, at an example. */
  readonly shown: Comparison;
  readonly shownBecause: "given" | "certified" | "example";
  /** The comparison at the cutoff certified for all rows, where `shown` is at another. */
  readonly atCertified: Comparison | null;
  /** At the bar's own cutoffs, where `--bar` names one. */
  readonly review: Review | null;
}

/** Slices times cutoffs. Each point takes exact intervals to compute and half a kilobyte to print. */
const MOST_POINTS = 50_000;

/** The customary place to look first. It is no recommendation, and the view says so. */
const EXAMPLE_CUTOFF = 0.95;

export const CUTOFF_REMARKS = {
  given: "",
  certified: "This is the certified cutoff.",
  example: "This cutoff is an example, not a recommendation.",
} as const;

function defaultCutoffs({ tally }: Pairing, options: SweepOptions, warnings: Message[]): number[] {
  const { categories, groups } = findSlices(tally, options.groups);
  // A point goes through its confusion matrix, so a long scale gets fewer.
  const mostPoints = MOST_POINTS / Math.max(1, (scaleOf(tally).labels.length / 10) ** 2);
  const recorded = recordedCutoffs(tally);
  const cutoffs = usableCutoffs(tally, mostPoints / (1 + categories.length + groups.size));
  if (recorded.blockedAt !== null) {
    const message = `The log does not hold the cheap judge's verdict for a row escalated at ${recorded.blockedAt}`;
    if (cutoffs.length === 0)
      throw new InputError(say`${message}. Name that column with ${fieldOption("candidate.first_verdict")}.`);
    warnings.push(`${message}, so the sweep covers stricter cutoffs only.`);
  }
  if (cutoffs.length === 0)
    throw new InputError("No graded row of the cheap judge's run has a probability, so there is nothing to sweep.");
  if (cutoffs.length < recorded.cutoffs.length) {
    warnings.push(
      say`The run has ${count(recorded.cutoffs.length)} distinct probabilities, so the sweep takes a grid of
        ${count(cutoffs.length)} cutoffs. Each point is exact; ${option("cutoffs")} gives any others.`,
    );
  }
  return cutoffs;
}

function exampleAmong(cutoffs: readonly number[], areRecorded: boolean): number {
  const spansExample = (cutoffs[0] ?? 0) >= EXAMPLE_CUTOFF && (cutoffs.at(-1) ?? 1) <= EXAMPLE_CUTOFF;
  if (areRecorded && spansExample) return EXAMPLE_CUTOFF;
  if (areRecorded && (cutoffs[0] ?? 0) < EXAMPLE_CUTOFF) return cutoffs[Math.floor(cutoffs.length / 2)] as number;
  return cutoffs.reduce((best, cutoff) =>
    Math.abs(cutoff - EXAMPLE_CUTOFF) < Math.abs(best - EXAMPLE_CUTOFF) ? cutoff : best,
  );
}

/**
 * Coverage, agreement and cost at every cutoff, for all rows, each group and each category.
 * @example
 * const pairing = await pairRuns({ reference: "data/model2-reference.jsonl", candidate: "data/model2-live.jsonl" });
 * sweep(pairing, { cutoffs: [0.9, 0.95] }).points[0]?.coverage; // 0.844
 */
export function sweep(pairing: Pairing, options: SweepOptions = {}): SweepResult {
  requireKnownOptions(options, SWEEP_OPTIONS, "sweep");
  return sweepUnder(null, pairing, options);
}

/** Where the runs were `judged` by a bar, the report opens at its cutoffs, and judges every re-cut against it. */
export function sweepUnder(judged: ReviewedRuns | null, pairing: Pairing, options: SweepOptions): SweepResult {
  const claim = (options.target ?? options.delta) === undefined ? null : readClaim(options);
  requireProbabilities(pairing);
  const ownWarnings: Message[] = [];
  if (options.cutoffs && !(Array.isArray(options.cutoffs) && options.cutoffs.length > 0)) {
    throw new InputError("The cutoffs of a sweep are a list of one or more probabilities.");
  }
  for (const cutoff of options.cutoffs ?? []) requireShare(cutoff, "A cutoff");
  const given = options.cutoffs && [...new Set(options.cutoffs)].sort((a, b) => b - a);
  const cutoffs = given ?? defaultCutoffs(pairing, options, ownWarnings);
  const shortCutoffs = given ?? cutoffs.map((cutoff) => shortenCutoff(pairing.tally, cutoff));

  const { certified = [], setting: proved = null } = claim ? certifySlices(pairing.tally, options, claim) : {};
  const isGiven = judged !== null || entriesOf(options.cutoff).length > 0;
  const cutoff = isGiven ? options.cutoff : (proved ?? exampleAmong(shortCutoffs, !given));
  const shownBecause = isGiven ? "given" : proved === null ? "example" : "certified";

  const byCutoff = walkCutoffs(pairing.tally, options, cutoffs, (own, ledger) =>
    ledger.accounts.map((account) => measurePoint(own, ledger, account)),
  );
  const compareAt = (own: SweepOptions["cutoff"]): ComparedAtCutoffs =>
    compareAtCutoffs(pairing, { ...options, cutoff: own });
  const { comparison, warnings, unlisted } = judged ?? compareAt(cutoff);
  const printed = {
    points: [...groupBy(byCutoff.reverse().flat(), ({ category }) => category).values()].flat(),
    cutoffsAre: given ? "given" : "recorded",
    certified,
    calibration: measureCalibration(pairing.tally),
    shown: comparison,
    shownBecause,
    atCertified: isGiven && proved !== null ? compareAt(proved).comparison : null,
    inputs: (judged ?? pairing).inputs,
    review: judged?.review ?? null,
    warnings: [...warnings, ...ownWarnings],
  } as const;
  const [remark, bar] = [CUTOFF_REMARKS[shownBecause], judged?.review.bar];
  const page = packRecuttables([{ name: "sweep", pairing, options: { ...options, cutoff }, remark, bar }], "sweep");
  return toResult("sweep", printed, { ...page, shortCutoffs: shortCutoffs.toReversed(), unlisted });
}
