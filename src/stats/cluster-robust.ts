import { type ClusterMoments, countClusters } from "./cluster-sums.js";
import type { Interval, PairedCounts, Proportion } from "./counts.js";
import { exactBounds, TAIL_OF_95 } from "./intervals.js";
import { exactMcNemar, type McNemarTest } from "./mcnemar.js";
import { studentPValue, studentQuantile } from "./special-functions.js";

// Intervals and tests for rows that come in clusters. Each is the one for independent rows where no cluster repeats, and
// never claims more than that one does.

/** The sandwich variance of the mean of all rows (Liang and Zeger, 1986), with the usual factor for few clusters. */
function varianceOfMean({ clusters, rows, total, sizesSquared, totalsSquared, products }: ClusterMoments): number {
  const mean = total / rows;
  const squaredResiduals = Math.max(0, totalsSquared - 2 * mean * products + mean ** 2 * sizesSquared);
  return ((clusters / (clusters - 1)) * squaredResiduals) / rows ** 2;
}

/** How many clusters of one size would weigh the rows as evenly as these do (Kish, 1965). */
export function countEffectiveClusters({ rows, sizesSquared }: ClusterMoments): number {
  return rows ** 2 / sizesSquared;
}

/** What one clustered row is worth in independent ones: Korn and Graubard's (1998) effective size, for each row. */
export function worthOfRow(moments: ClusterMoments, tail: number): number {
  const { clusters, rows, total } = moments;
  if (clusters === rows) return 1;
  if (clusters === 1) return 1 / rows;
  const variance = varianceOfMean(moments);
  if (variance === 0) return 1;
  const independentVariance = ((total / rows) * (1 - total / rows)) / rows;
  const forFewClusters = (studentQuantile(tail, rows - 1) / studentQuantile(tail, clusters - 1)) ** 2;
  return Math.min(1, (independentVariance / variance) * forFewClusters);
}

/** Clopper-Pearson bounds on a share, each wrong with the chance `tail`. `moments` are of 1 for a success, else 0. */
export function clusteredBounds(proportion: Proportion, moments: ClusterMoments, tail: number): Interval | null {
  const independent = exactBounds(proportion, tail);
  if (!independent || countClusters(moments) === null) return independent;
  if (moments.clusters === 1) return [0, 1];

  const worth = worthOfRow(moments, tail);
  const effective = { successes: worth * proportion.successes, trials: worth * proportion.trials };
  const [low, high] = exactBounds(effective, tail) ?? independent;
  // A sample may hold no bad cluster, which its variance cannot show. So no bound claims more than clean clusters would.
  const mostShown = tail ** (1 / countEffectiveClusters(moments));
  return [Math.min(low, independent[0], mostShown), Math.max(high, independent[1], 1 - mostShown)];
}

/** The two-sided 95% interval of the share of rows that have a 1. */
export function clusteredShareInterval(moments: ClusterMoments): Interval | null {
  return clusteredBounds({ successes: moments.total, trials: moments.rows }, moments, TAIL_OF_95);
}

const NEARLY_NORMAL = 1e7;

/** The two-sided p-value of a mean of zero: the larger of the t test's and the score test's. */
export function testMeanIsZero(moments: ClusterMoments): number {
  if (moments.clusters === 1 || moments.total === 0) return 1;
  const t = moments.total / moments.rows / Math.sqrt(varianceOfMean(moments));
  // One large cluster pulls the mean towards itself, and so hides its own residual. The score test, which measures the
  // spread from zero, does not let it: alone, the t test called an even grader leaning in a quarter of such runs.
  const z = moments.total / Math.sqrt(moments.totalsSquared);
  return Math.max(studentPValue(t, moments.clusters - 1), studentPValue(z, NEARLY_NORMAL));
}

/** McNemar's question, where rows share clusters. `moments` are of 1 for a lenient row, −1 for a strict one, else 0. */
export function clusteredMcNemar(
  discordant: Pick<PairedCounts, "lenient" | "strict">,
  moments: ClusterMoments,
): Pick<McNemarTest, "pValue" | "log10PValue"> {
  const { pValue, log10PValue } = exactMcNemar(discordant);
  if (countClusters(moments) === null || pValue === 1) return { pValue, log10PValue };
  const clustered = testMeanIsZero(moments);
  return clustered > pValue ? { pValue: clustered, log10PValue: Math.log10(clustered) } : { pValue, log10PValue };
}

/** The 95% t interval of a mean that lies within `reach` of zero. */
export function meanInterval(moments: ClusterMoments, reach: number): Interval {
  if (moments.clusters === 1) return [-reach, reach];
  const mean = moments.total / moments.rows;
  const standardError = Math.sqrt(varianceOfMean(moments));
  // Clusters that are all alike give no spread to measure, and rule out no more than they do for a share.
  const unseen = reach * (1 - TAIL_OF_95 ** (1 / countEffectiveClusters(moments)));
  const margin = standardError === 0 ? unseen : studentQuantile(TAIL_OF_95, moments.clusters - 1) * standardError;
  return [Math.max(-reach, mean - margin), Math.min(reach, mean + margin)];
}

export function widest(a: Interval, b: Interval): Interval {
  return [Math.min(a[0], b[0]), Math.max(a[1], b[1])];
}
