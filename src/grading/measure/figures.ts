import { isPassFail } from "../../base/scale.js";
import { clusteredMcNemar, clusteredShareInterval } from "../../stats/cluster-robust.js";
import { countClusters } from "../../stats/cluster-sums.js";
import { type Interval, share } from "../../stats/counts.js";
import { cohenKappa, weightedKappa } from "../../stats/kappa.js";
import { PICODOLLARS } from "../read/row.js";
import type { Account } from "./ledger.js";
import { type Confusion, PairedTotals } from "./paired-totals.js";
import type { CostTotals } from "./totals.js";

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

function measureAgreement({ agreements: { moments } }: PairedTotals): Agreement {
  return {
    compared: moments.rows,
    agreement: share(moments.total, moments.rows),
    agreementInterval: clusteredShareInterval(moments),
    clusters: countClusters(moments),
  };
}

function measureFloor({ totals }: Account): Floor | null {
  const source = totals.repeatFloor.rows > 0 ? "repeat" : "escalated";
  const pairs = source === "repeat" ? totals.repeatFloor : totals.escalatedFloor;
  return pairs.rows === 0 ? null : { source, disagreed: pairs.rows - pairs.agreed, ...measureAgreement(pairs) };
}

function sumUpCost(cost: CostTotals): Cost | null {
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
export function selectCompared({ totals, auditRates }: Account): PairedTotals {
  return totals.unauditable > 0 || auditRates.size > 1 ? new PairedTotals(totals.compared.scale) : totals.compared;
}

type Lean = Pick<Figures, "lenient" | "strict" | "weightedKappa" | "meanShift" | "pValue" | "log10PValue">;

const NO_LEAN: Lean = {
  lenient: null,
  strict: null,
  weightedKappa: null,
  meanShift: null,
  pValue: null,
  log10PValue: null,
};

/** The figures that need an order. On a scale, McNemar's test of higher against lower is the sign test. */
function measureLean(pairs: PairedTotals, { labels, counts }: Confusion): Lean {
  const { lenient, strict } = pairs;
  const steps = pairs.total((verdict, reference) => labels.indexOf(verdict) - labels.indexOf(reference));
  const test = clusteredMcNemar({ lenient, strict }, pairs.leanings.moments);
  return { lenient, strict, weightedKappa: weightedKappa(counts), meanShift: share(steps, pairs.rows), ...test };
}

function measureTrueRates(pairs: PairedTotals): Pick<Figures, "truePositiveRate" | "trueNegativeRate"> {
  if (!isPassFail(pairs.scale)) return { truePositiveRate: null, trueNegativeRate: null };
  const { bothPass, lenient, strict, bothFail } = pairs.passCounts;
  return {
    truePositiveRate: share(bothPass, bothPass + strict),
    trueNegativeRate: share(bothFail, bothFail + lenient),
  };
}

/** The trusted judge would have failed what the log records as a fail, less the strict errors and with the lenient ones. */
function estimateMissed({ totals: { log, handled } }: Account, pairs: PairedTotals): number | null {
  if (pairs.rows === 0) return null;
  const passed = (pairs.lenient * handled) / pairs.rows;
  const failures = log.failed + ((log.audits.lenient - log.audits.strict) * log.kept) / log.audits.rows;
  return share(passed, Math.max(passed, failures));
}

function measureMissed(account: Account, pairs: PairedTotals): Pick<Flips, "failures" | "missed"> {
  const { twoStage } = account.totals;
  if (!isPassFail(pairs.scale)) return { failures: null, missed: null };
  if (twoStage.rows === 0) return { failures: null, missed: estimateMissed(account, pairs) };
  const failures = twoStage.total((_verdict, reference) => reference === "fail");
  return { failures, missed: share(pairs.lenient, failures) };
}

export function measureFlips(account: Account): Flips {
  const { rows, handled, twoStage } = account.totals;
  const pairs = selectCompared(account);
  const comparable = twoStage.rows;
  const ofAllRows = (count: number): number | null =>
    comparable > 0 ? count / comparable : share(count * handled, pairs.rows * rows);
  return {
    comparable,
    flipped: ofAllRows(pairs.rows - pairs.agreed),
    shift: isPassFail(pairs.scale) ? ofAllRows(pairs.lenient - pairs.strict) : null,
    ...measureMissed(account, pairs),
  };
}

export function measureFigures(account: Account): Figures {
  const { rows, handled, cost } = account.totals;
  const pairs = selectCompared(account);
  const { confusion } = pairs;
  const { compared, agreement, agreementInterval, clusters } = measureAgreement(pairs);
  const { lenient, strict, pValue, log10PValue, ...onScale } = pairs.scale.ordered
    ? measureLean(pairs, confusion)
    : NO_LEAN;
  // In the order of a table's columns.
  return {
    rows,
    handled,
    coverage: share(handled, rows),
    compared,
    lenient,
    strict,
    agreement,
    agreementInterval,
    kappa: cohenKappa(confusion.counts),
    pValue,
    log10PValue,
    tooSmall: compared < READABLE_ROWS,
    floor: measureFloor(account),
    cost: rows === 0 ? null : sumUpCost(cost),
    differing: compared - pairs.agreed,
    clusters,
    ...onScale,
    ...measureTrueRates(pairs),
    ...measureFlips(account),
  };
}
