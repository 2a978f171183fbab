import { type Interval, type PairedCounts, share, sizeOf } from "../stats/counts.js";
import { clopperPearson } from "../stats/intervals.js";
import { cohenKappa } from "../stats/kappa.js";
import { exactMcNemar } from "../stats/mcnemar.js";
import { newcombePaired } from "../stats/newcombe.js";
import type { Account } from "./ledger.js";
import { PICODOLLARS } from "./tally.js";
import { type CostTotals, noCounts } from "./totals.js";

export interface Agreement {
  readonly compared: number;
  readonly agreement: number | null;
  /** Two-sided 95% Clopper-Pearson. */
  readonly agreementInterval: Interval | null;
}

/** The reference grader's agreement with itself. An `escalated` floor is measured on the hard rows only. */
export interface Floor extends Agreement {
  readonly source: "repeat" | "escalated";
  readonly disagreed: number;
}

/** Dollars for one eval. */
export interface Cost {
  readonly allReference: number;
  readonly twoStage: number;
  /** The part of `twoStage` that pays for the first pass. */
  readonly firstPass: number;
  readonly saving: number | null;
  /** `billed` only where every call in the figure was made, and its cost recorded. */
  readonly allReferenceBasis: "billed" | "estimate";
  readonly twoStageBasis: "billed" | "estimate";
}

/** What is known of one slice at one cutoff. */
export interface Figures extends Agreement {
  readonly rows: number;
  readonly handled: number;
  readonly coverage: number | null;
  readonly lenient: number;
  readonly strict: number;
  readonly kappa: number | null;
  readonly pValue: number;
  readonly log10PValue: number;
  /** Even with no disagreement, this few rows would still allow one in twenty. */
  readonly tooSmall: boolean;
  readonly floor: Floor | null;
  readonly cost: Cost | null;
}

/** Two pass rates on the same rows. */
export interface Scores {
  readonly rows: number;
  readonly reference: number;
  readonly candidate: number;
  readonly gained: number;
  readonly lost: number;
  /** Candidate less reference. */
  readonly difference: number;
  /** Newcombe's 95% interval for the difference. */
  readonly interval: Interval;
  readonly pValue: number;
  readonly log10PValue: number;
}

/** The fewest rows whose 95% interval, with no disagreement, rules out 5%: 0.95ⁿ ≤ 0.025. */
export const READABLE_ROWS = 72;

function agreementOf(counts: PairedCounts): Agreement {
  const compared = sizeOf(counts);
  const agreed = counts.bothPass + counts.bothFail;
  return {
    compared,
    agreement: share(agreed, compared),
    agreementInterval: clopperPearson({ successes: agreed, trials: compared }),
  };
}

function floorOf({ totals }: Account): Floor | null {
  const source = sizeOf(totals.repeatFloor) > 0 ? "repeat" : "escalated";
  const counts = source === "repeat" ? totals.repeatFloor : totals.escalatedFloor;
  return sizeOf(counts) === 0 ? null : { source, disagreed: counts.lenient + counts.strict, ...agreementOf(counts) };
}

export function costOf(cost: CostTotals): Cost | null {
  if (cost.unpricedFirst + cost.unpricedReference > 0) return null;
  const twoStage = cost.first + cost.reference;
  return {
    allReference: cost.baseline / PICODOLLARS,
    twoStage: twoStage / PICODOLLARS,
    firstPass: cost.first / PICODOLLARS,
    saving: share(cost.baseline - twoStage, cost.baseline),
    allReferenceBasis: cost.estimatedBaseline > 0 ? "estimate" : "billed",
    twoStageBasis: cost.estimatedTwoStage > 0 ? "estimate" : "billed",
  };
}

/** Audits speak only for the rows that they were drawn from, and only if all were drawn at one rate. */
export function comparedOf(
  { totals, auditRates }: Account,
  which: "compared" | "independent" = "compared",
): PairedCounts {
  return totals.unauditable > 0 || auditRates.size > 1 ? noCounts() : totals[which];
}

export function figuresOf(account: Account): Figures {
  const { rows, handled, cost } = account.totals;
  const counts = comparedOf(account);
  const { bothPass, lenient, strict, bothFail } = counts;
  const { compared, agreement, agreementInterval } = agreementOf(counts);
  const { pValue, log10PValue } = exactMcNemar(counts);
  return {
    rows,
    handled,
    coverage: share(handled, rows),
    compared,
    lenient,
    strict,
    agreement,
    agreementInterval,
    kappa: cohenKappa([
      [bothPass, lenient],
      [strict, bothFail],
    ]),
    pValue,
    log10PValue,
    tooSmall: compared < READABLE_ROWS,
    floor: floorOf(account),
    cost: rows === 0 ? null : costOf(cost),
  };
}

export function scoresOf(counts: PairedCounts): Scores | null {
  const interval = newcombePaired(counts);
  if (!interval) return null;
  const rows = sizeOf(counts);
  const { pValue, log10PValue } = exactMcNemar(counts);
  return {
    rows,
    reference: (counts.bothPass + counts.strict) / rows,
    candidate: (counts.bothPass + counts.lenient) / rows,
    gained: counts.lenient,
    lost: counts.strict,
    difference: (counts.lenient - counts.strict) / rows,
    interval,
    pValue,
    log10PValue,
  };
}
