import { findDirection, type Label } from "../../base/scale.js";
import { present } from "../../base/words.js";
import { clusteredBounds, clusteredMcNemar, widest, worthOfRow } from "../../stats/cluster-robust.js";
import { type ClusterMoments, ClusterSums, countClusters } from "../../stats/cluster-sums.js";
import type { Interval, Proportion } from "../../stats/counts.js";
import { exactBounds, TAIL_OF_95 } from "../../stats/intervals.js";
import { stratifiedShare } from "../../stats/stratified.js";
import { type Cell, canBeLabelled } from "../pair/tally.js";
import type { Route } from "./route.js";

export interface Accuracy {
  /** The rows that this grader gave a verdict, which for a cheap judge may not be all. */
  readonly rows: number;
  /** Labelled rows that this grader gave a verdict. */
  readonly labelled: number;
  readonly right: number;
  /** Weighted by the categories' sizes. Null while one of them has no label that is known to be a fair draw. */
  readonly accuracy: number | null;
  readonly interval: Interval | null;
  /** Where only one of this grader and the trusted judge is right, with the exact McNemar test. Unweighted. */
  readonly againstReference: { readonly better: number; readonly worse: number; readonly pValue: number } | null;
}

/** Each grader against the trusted labels: on comparable rows or, in a log alone, on graded ones. */
export interface Truth {
  readonly rows: number;
  readonly labelled: number;
  /** The labelled rows that are known to be a fair draw: all, where every row has a label. */
  readonly drawn: number;
  /** Rows that were drawn, and have no label. The intervals allow for any. */
  readonly blank: number;
  readonly first: Accuracy | null;
  readonly reference: Accuracy | null;
  readonly twoStage: Accuracy | null;
}

/** One grader's sums. `all` and `drawn` are of 1 for each labelled row that it has right. */
class GraderTotals {
  rows = 0;
  readonly all = new ClusterSums();
  /** The labelled rows that are known to be a fair draw. */
  readonly drawn = new ClusterSums();
  /** Rows that were drawn with those, and have no label. */
  blank = 0;
  /** Of 1 where only this grader is right, and −1 where only the trusted judge is, with the rows of each kind. */
  readonly gains = new ClusterSums();
  better = 0;
  worse = 0;

  add(verdict: Label | null, cell: Cell, sign: 1 | -1): void {
    if (verdict === null) return;
    const { truth, reference } = cell;
    const rows = sign * cell.rows;
    this.rows += rows;
    if (truth === null && cell.drawnForLabel) this.blank += rows;
    if (truth === null) return;
    const hit = Number(findDirection(cell.scale, verdict, truth) === null);
    this.all.add(cell, hit, sign);
    if (cell.drawnForLabel) this.drawn.add(cell, hit, sign);
    if (reference === null) return;
    const gain = hit - Number(findDirection(cell.scale, reference, truth) === null);
    if (gain !== 0) this[gain > 0 ? "better" : "worse"] += rows;
    this.gains.add(cell, gain, sign);
  }
}

export class TruthTotals {
  readonly counts = { rows: 0, labelled: 0, drawn: 0, blank: 0 };
  readonly first = new GraderTotals();
  readonly reference = new GraderTotals();
  readonly twoStage = new GraderTotals();

  add(cell: Cell, route: Route, sign: 1 | -1): void {
    if (!canBeLabelled(cell)) return;
    this.counts.rows += sign * cell.rows;
    if (cell.truth !== null) this.counts.labelled += sign * cell.rows;
    if (cell.drawnForLabel) this.counts[cell.truth === null ? "blank" : "drawn"] += sign * cell.rows;
    const secondStage = cell.decidedBy === "reference" ? cell.final : (cell.reference ?? cell.audit);
    this.first.add(cell.first, cell, sign);
    this.reference.add(cell.reference, cell, sign);
    this.twoStage.add(route === "handled" ? cell.first : secondStage, cell, sign);
  }
}

/** `fair` names the labels that are a fair draw. */
function weighAccuracy(
  whole: GraderTotals,
  strata: readonly GraderTotals[],
  fair: "all" | "drawn",
): Pick<Accuracy, "accuracy" | "interval"> {
  const weigh = (count: (hits: ClusterMoments, blank: number) => Proportion): ReturnType<typeof stratifiedShare> =>
    stratifiedShare(strata.map((own) => ({ size: own.rows, ...count(own[fair].moments, own.blank) })));
  const { moments } = whole[fair];
  const bound = (weighted: Proportion | null): Interval | null =>
    weighted && clusteredBounds(weighted, moments, TAIL_OF_95);
  const weighted = weigh(({ total, rows }) => ({ successes: total, trials: rows }));
  const across = bound(weighted);
  if (!weighted || !across) return { accuracy: weighted?.estimate ?? null, interval: null };

  // Clusters may lie within a category that weighs much, or span categories, so the interval allows for each in turn.
  function countEffective(hits: ClusterMoments): Proportion {
    const worth = worthOfRow(hits, TAIL_OF_95);
    return { successes: worth * hits.total, trials: worth * hits.rows };
  }
  const within = countClusters(moments) !== null && weigh(countEffective);
  // It also holds whether the blank rows are all wrong or all right.
  const withBlanks = (whole.blank > 0 ? [0, 1] : []).map((areRight) =>
    bound(weigh(({ total, rows }, blank) => ({ successes: total + areRight * blank, trials: rows + blank }))),
  );
  const others = present([within && exactBounds(within, TAIL_OF_95), ...withBlanks]);
  return { accuracy: weighted.estimate, interval: others.reduce(widest, across) };
}

/** `strata` are the totals of the slice's categories, and `whole` the slice's own. */
export function measureTruth(whole: TruthTotals, strata: readonly TruthTotals[]): Truth {
  const { counts } = whole;
  const isFullyLabelled = counts.labelled === counts.rows;
  function measureAccuracy(grader: "first" | "reference" | "twoStage"): Accuracy | null {
    const { rows, better, worse, gains, all } = whole[grader];
    const { rows: labelled, total: right } = all.moments;
    // A log alone has no second verdict for the rows that a stricter cutoff would escalate.
    if (labelled === 0 || (grader === "twoStage" && rows < counts.rows)) return null;
    const ownStrata = strata.map((stratum) => stratum[grader]);
    const { pValue } = clusteredMcNemar({ lenient: better, strict: worse }, gains.moments);
    const hasRival = grader !== "reference" && whole.reference.all.moments.rows > 0;
    return {
      rows,
      labelled,
      right,
      ...weighAccuracy(whole[grader], ownStrata, isFullyLabelled ? "all" : "drawn"),
      againstReference: hasRival ? { better, worse, pValue } : null,
    };
  }
  return {
    ...counts,
    drawn: isFullyLabelled ? counts.labelled : counts.drawn,
    first: measureAccuracy("first"),
    reference: measureAccuracy("reference"),
    twoStage: measureAccuracy("twoStage"),
  };
}
