import { pick } from "../../base/objects.js";
import { isPassFail } from "../../base/scale.js";
import { clusteredMcNemar, clusteredShareInterval } from "../../stats/cluster-robust.js";
import { countClusters } from "../../stats/cluster-sums.js";
import { type Interval, share } from "../../stats/counts.js";
import { cohenKappa, weightedKappa } from "../../stats/kappa.js";
import { PICODOLLARS } from "../read/row.js";
import type { Account } from "./account.js";
import type { PairedTotals } from "./paired-totals.js";

export interface Agreement {
  readonly compared: number;
  readonly agreement: number | null;
  /** Two-sided 95% Clopper-Pearson, widened where rows share clusters. */
  readonly agreementInterval: Interval | null;
  /** The clusters that the interval allows for. Null where it takes the compared rows as independent. */
  readonly clusters: number | null;
}

/** The trusted judge's agreement with itself. An `escalated` floor is measured on the hard rows only. */
export interface Floor extends Agreement {
  readonly source: "repeat" | "escalated";
  readonly disagreed: number;
}

/** Dollars for one eval. */
export interface Cost {
  readonly allReference: number;
  readonly twoStage: number;
  /** The part of `twoStage` that pays for the cheap judge. */
  readonly firstPass: number;
  readonly saving: number | null;
  /** `billed` only where every call in the figure was made, and its cost recorded. */
  readonly allReferenceBasis: "billed" | "estimate";
  readonly twoStageBasis: "billed" | "estimate";
}

/** What a cutoff does to all of a slice's verdicts, handled or not. In a log alone: the audits' rates times the coverage. */
export interface Flips {
  /** The rows that both runs graded on the same answer. */
  readonly comparable: number;
  /** The share of those whose verdict is not the trusted judge's. */
  readonly flipped: number | null;
  /** The change in the pass rate: lenient less strict, as such a share. Null unless verdicts are pass or fail. */
  readonly shift: number | null;
  /** The comparable rows that the trusted judge fails. Null in a log alone, and unless verdicts are pass or fail. */
  readonly failures: number | null;
  /** The share of the trusted judge's fails that are passed. */
  readonly missed: number | null;
}

/** What is known of one slice at one cutoff. */
export interface Figures extends Agreement, Flips {
  readonly rows: number;
  readonly handled: number;
  readonly coverage: number | null;
  /** The cheap judge is higher, or lower, than the tolerance allows. Like the test of the two, null for labels with no order. */
  readonly lenient: number | null;
  readonly strict: number | null;
  /** The compared rows that do not agree. */
  readonly differing: number;
  readonly kappa: number | null;
  /** With quadratic weights. */
  readonly weightedKappa: number | null;
  /** The cheap judge less the trusted judge, in steps. */
  readonly meanShift: number | null;
  /** For pass/fail: the share of the trusted judge's passes that the cheap judge passes, and of its fails that it fails. */
  readonly truePositiveRate: number | null;
  readonly trueNegativeRate: number | null;
  readonly pValue: number | null;
  readonly log10PValue: number | null;
  /** Even with no disagreement, this few rows would still allow one in twenty. */
  readonly tooSmall: boolean;
  readonly floor: Floor | null;
  readonly cost: Cost | null;
}

/** The fewest rows whose 95% interval, with no disagreement, rules out 5%: 0.95ⁿ ≤ 0.025. */
export const READABLE_ROWS = 72;

function measureFloor({ repeatFloor, escalatedFloor }: Account): Floor | null {
  const source = repeatFloor.rows > 0 ? "repeat" : "escalated";
  const { moments } = (source === "repeat" ? repeatFloor : escalatedFloor).agreements;
  if (moments.rows === 0) return null;
  return {
    source,
    disagreed: moments.rows - moments.total,
    compared: moments.rows,
    agreement: moments.total / moments.rows,
    agreementInterval: clusteredShareInterval(moments),
    clusters: countClusters(moments),
  };
}

/** Null unless every call has a bill or a price. */
export function measureCost({ rows, cost }: Account): Cost | null {
  if (rows === 0 || cost.unpricedFirst + cost.unpricedReference > 0) return null;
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

function measureMeanShift(pairs: PairedTotals): number | null {
  const { labels, ordered } = pairs.scale;
  const steps = pairs.total((verdict, reference) => labels.indexOf(verdict) - labels.indexOf(reference));
  return ordered ? share(steps, pairs.rows) : null;
}

/** The trusted judge would have failed what the log records as a fail, less the strict errors and with the lenient ones. */
function estimateMissed({ log, handled, compared: pairs }: Account): number | null {
  if (pairs.rows === 0) return null;
  const passed = (pairs.lenient * handled) / pairs.rows;
  const failures = log.failed + ((log.audits.lenient - log.audits.strict) * log.kept) / log.audits.rows;
  return share(passed, Math.max(passed, failures));
}

function measureMissed(account: Account): Pick<Flips, "failures" | "missed"> {
  const { twoStage, compared: pairs } = account;
  if (!isPassFail(pairs.scale)) return { failures: null, missed: null };
  if (twoStage.rows === 0) return { failures: null, missed: estimateMissed(account) };
  const failures = twoStage.total((_verdict, reference) => reference === "fail");
  return { failures, missed: share(pairs.lenient, failures) };
}

type Count = "rows" | "handled" | "compared" | "lenient" | "strict" | "differing" | "clusters";

/** The figures that take no interval or test, and so are quick. */
export type Counts = Pick<Figures, Count | "coverage" | "agreement" | keyof Flips>;

export function measureCounts(account: Account): Counts {
  const { rows, handled, twoStage, compared: pairs } = account;
  const ofAllRows = (count: number): number | null =>
    twoStage.rows > 0 ? count / twoStage.rows : share(count * handled, pairs.rows * rows);
  return {
    rows,
    handled,
    coverage: share(handled, rows),
    compared: pairs.rows,
    lenient: pairs.scale.ordered ? pairs.lenient : null,
    strict: pairs.scale.ordered ? pairs.strict : null,
    agreement: share(pairs.agreed, pairs.rows),
    differing: pairs.rows - pairs.agreed,
    clusters: countClusters(pairs.agreements.moments),
    comparable: twoStage.rows,
    flipped: ofAllRows(pairs.rows - pairs.agreed),
    shift: isPassFail(pairs.scale) ? ofAllRows(pairs.lenient - pairs.strict) : null,
    ...measureMissed(account),
  };
}

export function measureFigures(account: Account): Figures {
  const pairs = account.compared;
  const { confusion } = pairs;
  const passes = isPassFail(pairs.scale) ? pairs.passCounts : null;
  const counts = measureCounts(account);
  const { rows, handled, coverage, compared, lenient, strict, agreement, differing, clusters } = counts;
  // In the order of a table's columns. A sweep makes many, which take far more memory if they begin with a spread.
  return {
    rows,
    handled,
    coverage,
    compared,
    lenient,
    strict,
    agreement,
    agreementInterval: clusteredShareInterval(pairs.agreements.moments),
    kappa: cohenKappa(confusion.counts),
    // On a scale, McNemar's test of higher against lower is the sign test.
    ...(pairs.scale.ordered ? clusteredMcNemar(pairs, pairs.leanings.moments) : { pValue: null, log10PValue: null }),
    tooSmall: compared < READABLE_ROWS,
    floor: measureFloor(account),
    cost: measureCost(account),
    differing,
    clusters,
    weightedKappa: pairs.scale.ordered ? weightedKappa(confusion.counts) : null,
    meanShift: measureMeanShift(pairs),
    truePositiveRate: passes && share(passes.bothPass, passes.bothPass + passes.strict),
    trueNegativeRate: passes && share(passes.bothFail, passes.bothFail + passes.lenient),
    ...pick(counts, "comparable", "flipped", "shift", "failures", "missed"),
  };
}
