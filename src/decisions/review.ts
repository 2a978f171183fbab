import { type Comparison, comparisonOf } from "../grading/compare.js";
import type { Pairing } from "../grading/pairing.js";
import type { ResultOf } from "../grading/result.js";
import { type CompareOptions, cutoffsOf, slicesOf } from "../grading/settings.js";
import { InputError } from "../input-error.js";
import { list, quote } from "../words.js";
import type { Change, Direction } from "./amendments.js";
import type { Bar, Outcome } from "./bar.js";
import type { CriterionResult } from "./criteria.js";
import { type Judgement, judgementOf } from "./judgement.js";
import { bySlice, type Cutoffs, passingRecut, recutOf } from "./recut.js";

export interface Amendment {
  readonly registeredAt: string;
  readonly reason: string | null;
  readonly direction: Direction;
  readonly changes: readonly Change[];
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

/** What can be shown of whether a run was known when the bar was written. */
export interface RunStanding {
  readonly name: string;
  /** Null for rows from memory, which have no fingerprint. */
  readonly seen: boolean | null;
  /** Which of the two git history has first. */
  readonly committed: "barFirst" | "runFirst" | "together" | "unknown";
}

export interface Provenance {
  readonly bar: BarRecord;
  readonly runs: readonly RunStanding[];
  /** The reading options in force that the bar does not fix, as flags. */
  readonly readingNotFixed: readonly string[];
}

export interface Review extends Judgement, Provenance {
  readonly registration: "registered" | "unregistered";
  /** True where `outcome` is at stricter cutoffs than the bar's own, chosen after looking. */
  readonly recut: boolean;
  readonly recutTo: Cutoffs | null;
  readonly outcomeBeforeRecut: Outcome | null;
  readonly criteriaBeforeRecut: readonly CriterionResult[] | null;
  /** On a failure, the loosest stricter cutoffs that would have passed. They too are chosen after looking. */
  readonly wouldPassAt: Cutoffs | null;
  /** The figures at the cutoffs that `outcome` is for. */
  readonly comparison: Comparison;
}

export interface ReviewResult extends ResultOf<"review">, Review {}

export interface JudgeOptions extends CompareOptions {
  /** Refuse a bar that has no lock, and any re-cut. */
  readonly requireRegistered?: boolean | undefined;
}

function unjudged({ criteria }: Judgement): string[] {
  const skipped = criteria
    .flatMap(({ checks }) => checks)
    .filter(({ outcome, handled }) => outcome === "skipped" && handled > 0);
  const names = [...new Set(skipped.map(({ slice }) => quote(slice)))];
  return names.length > 0
    ? [
        `The first pass handles rows in ${list(names, 5)}, but none is compared, so no criterion for each slice was judged there.`,
      ]
    : [];
}

export function reviewOf(
  pairing: Pairing,
  provenance: Provenance,
  { cutoff, requireRegistered, prices, evals, groups }: JudgeOptions,
): { review: Review; warnings: string[] } {
  const { tally } = pairing;
  const bar = provenance.bar.content;
  const recut = recutOf(tally, bar, cutoff);
  if (requireRegistered && recut) {
    throw new InputError("--require-registered allows no re-cut: the review must be at the bar's own cutoffs.");
  }
  const cutoffs = recut ?? bar.cutoffs;
  const { comparison, warnings } = comparisonOf(pairing, {
    cutoff: cutoffs,
    groups: groups ?? bar.groups,
    prices,
    evals,
  });
  const before = judgementOf(tally, bar, bar.cutoffs);
  const judgement = recut ? judgementOf(tally, bar, recut) : before;
  const slices = slicesOf(tally, bar.groups);
  const review: Review = {
    outcome: judgement.outcome,
    registration: provenance.bar.registeredAt === null ? "unregistered" : "registered",
    recut: recut !== null,
    recutTo: recut && bySlice(slices, cutoffsOf(slices, recut), cutoffsOf(slices, bar.cutoffs)),
    outcomeBeforeRecut: recut && before.outcome,
    criteria: judgement.criteria,
    criteriaBeforeRecut: recut && before.criteria,
    safeguards: judgement.safeguards,
    wouldPassAt: judgement.outcome === "fail" ? passingRecut(tally, bar, judgement, cutoffs) : null,
    ...provenance,
    comparison,
  };
  return { review, warnings: [...warnings, ...unjudged(judgement)] };
}
