import { isPassFail, type Label, measureRange } from "../../base/scale.js";
import { clusteredMcNemar, meanInterval, testMeanIsZero, widest } from "../../stats/cluster-robust.js";
import { countClusters } from "../../stats/cluster-sums.js";
import type { Interval } from "../../stats/counts.js";
import { newcombePaired } from "../../stats/newcombe.js";
import type { PairedTotals } from "./paired-totals.js";

/** Two mean scores on the same rows. For pass/fail, they are pass rates. */
export interface Scores {
  readonly rows: number;
  readonly reference: number;
  readonly candidate: number;
  /** The rows that score higher than by the trusted judge, and lower, whatever the tolerance. */
  readonly gained: number;
  readonly lost: number;
  /** Candidate less reference. */
  readonly difference: number;
  /** The 95% interval of the difference: Newcombe's for pass rates, else Student's. It is widened where rows share clusters. */
  readonly interval: Interval;
  readonly pValue: number;
  readonly log10PValue: number;
}

type Change = Pick<Scores, "interval" | "pValue" | "log10PValue">;

/** Where rows share clusters, Newcombe's interval is widened to the t interval. */
function testPassRates({ passCounts, leanings: { moments } }: PairedTotals): Change {
  const independent = newcombePaired(passCounts) as Interval;
  const interval = countClusters(moments) === null ? independent : widest(independent, meanInterval(moments, 1));
  return { interval, ...clusteredMcNemar(passCounts, moments) };
}

/** The paired t test, which claims no more with clusters than it would without. */
function testMeans(pairs: PairedTotals, gain: (verdict: Label, reference: Label) => number): Change {
  const reach = measureRange(pairs.scale);
  const [rows, total] = [pairs.rows, pairs.total(gain)];
  const totalsSquared = pairs.total((verdict, reference) => gain(verdict, reference) ** 2);
  const independent = { clusters: rows, rows, total, sizesSquared: rows, totalsSquared, products: total };
  const clustered = pairs.gains.moments;
  const pValue = Math.max(testMeanIsZero(independent), testMeanIsZero(clustered));
  const interval = widest(meanInterval(independent, reach), meanInterval(clustered, reach));
  return { interval, pValue, log10PValue: Math.log10(Math.max(pValue, Number.MIN_VALUE)) };
}

/** Null with no rows, and for labels with no order. */
export function measureScores(pairs: PairedTotals): Scores | null {
  const { scale, rows, scoreOf } = pairs;
  if (rows === 0 || !scale.ordered) return null;
  const gain = (verdict: Label, reference: Label): number => scoreOf(verdict) - scoreOf(reference);
  return {
    rows,
    reference: pairs.total((_verdict, reference) => scoreOf(reference)) / rows,
    candidate: pairs.total((verdict) => scoreOf(verdict)) / rows,
    gained: pairs.total((verdict, reference) => gain(verdict, reference) > 0),
    lost: pairs.total((verdict, reference) => gain(verdict, reference) < 0),
    difference: pairs.total(gain) / rows,
    ...(isPassFail(scale) ? testPassRates(pairs) : testMeans(pairs, gain)),
  };
}
