import { findDirection, type Label } from "../../base/scale.js";
import { present } from "../../base/words.js";
import { clusteredBounds, clusteredMcNemar, widest, worthOfRow } from "../../stats/cluster-robust.js";
import { ClusterSums, countClusters } from "../../stats/cluster-sums.js";
import type { Interval } from "../../stats/counts.js";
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

type Grader = "first" | "reference" | "twoStage";

/** Some labelled rows. */
interface Checks {
  labelled: number;
  right: number;
  /** Rows that were drawn with them, and have no label. */
  blank: number;
  /** Of 1 for each labelled row that is right. */
  readonly hits: ClusterSums;
}

interface GraderTotals extends Record<"rows" | "better" | "worse", number> {
  readonly all: Checks;
  /** Those that are known to be a fair draw. */
  readonly drawn: Checks;
  /** Of 1 where only this grader is right, and −1 where only the trusted judge is. */
  readonly gains: ClusterSums;
}

export type TruthTotals = Record<Grader, GraderTotals> & Record<"rows" | "labelled" | "drawn" | "blank", number>;

export function noTruthTotals(): TruthTotals {
  const noChecks = (): Checks => ({ labelled: 0, right: 0, blank: 0, hits: new ClusterSums() });
  const none = (): GraderTotals => ({
    rows: 0,
    better: 0,
    worse: 0,
    all: noChecks(),
    drawn: noChecks(),
    gains: new ClusterSums(),
  });
  return { rows: 0, labelled: 0, drawn: 0, blank: 0, first: none(), reference: none(), twoStage: none() };
}

function addCheck(checks: Checks, isRight: boolean, cell: Cell, sign: 1 | -1): void {
  checks.labelled += sign * cell.rows;
  if (isRight) checks.right += sign * cell.rows;
  checks.hits.add(cell, Number(isRight), sign);
}

function addVerdict(totals: GraderTotals, verdict: Label | null, cell: Cell, sign: 1 | -1): void {
  if (verdict === null) return;
  const { truth, reference } = cell;
  const rows = sign * cell.rows;
  totals.rows += rows;
  if (truth === null && cell.drawnForLabel) totals.drawn.blank += rows;
  if (truth === null) return;
  const isRight = findDirection(cell.scale, verdict, truth) === null;
  addCheck(totals.all, isRight, cell, sign);
  if (cell.drawnForLabel) addCheck(totals.drawn, isRight, cell, sign);
  if (reference === null) return;
  const gain = Number(isRight) - Number(findDirection(cell.scale, reference, truth) === null);
  if (gain !== 0) totals[gain > 0 ? "better" : "worse"] += rows;
  totals.gains.add(cell, gain, sign);
}

export function addTruth(totals: TruthTotals, cell: Cell, route: Route, sign: 1 | -1): void {
  if (!canBeLabelled(cell)) return;
  totals.rows += sign * cell.rows;
  if (cell.truth !== null) totals.labelled += sign * cell.rows;
  if (cell.drawnForLabel) totals[cell.truth === null ? "blank" : "drawn"] += sign * cell.rows;
  const secondStage = cell.decidedBy === "reference" ? cell.final : (cell.reference ?? cell.audit);
  addVerdict(totals.first, cell.first, cell, sign);
  addVerdict(totals.reference, cell.reference, cell, sign);
  addVerdict(totals.twoStage, route === "handled" ? cell.first : secondStage, cell, sign);
}

type Stratum = Checks & { readonly size: number };

/** The bounds that hold whether the blank rows are all wrong or all right. */
function boundBlanks(strata: readonly Stratum[], hits: ClusterSums): Interval[] {
  return [0, 1].flatMap((areRight) => {
    const filled = stratifiedShare(
      strata.map(({ size, right, labelled, blank }) => ({
        size,
        successes: right + areRight * blank,
        trials: labelled + blank,
      })),
    );
    return present([filled && clusteredBounds(filled, hits.moments, TAIL_OF_95)]);
  });
}

/** Clusters may lie within a category that weighs much, or span categories, so the interval allows for each in turn. */
function weighAccuracy({ hits, blank }: Checks, strata: readonly Stratum[]): Pick<Accuracy, "accuracy" | "interval"> {
  const weigh = (worthOf: (stratum: Stratum) => number): ReturnType<typeof stratifiedShare> =>
    stratifiedShare(
      strata.map((own) => ({
        size: own.size,
        successes: worthOf(own) * own.right,
        trials: worthOf(own) * own.labelled,
      })),
    );
  const weighted = weigh(() => 1);
  const across = weighted && clusteredBounds(weighted, hits.moments, TAIL_OF_95);
  if (!across) return { accuracy: weighted?.estimate ?? null, interval: null };
  const effective =
    countClusters(hits.moments) !== null && weigh((stratum) => worthOfRow(stratum.hits.moments, TAIL_OF_95));
  const others = present([
    effective && exactBounds(effective, TAIL_OF_95),
    ...(blank > 0 ? boundBlanks(strata, hits) : []),
  ]);
  return { accuracy: weighted.estimate, interval: others.reduce((a, b) => widest(a, b), across) };
}

/** `strata` are the totals of the slice's categories, and `whole` the slice's own. */
export function measureTruth(whole: TruthTotals, strata: readonly TruthTotals[]): Truth {
  const isFullyLabelled = whole.labelled === whole.rows;
  const fair = isFullyLabelled ? "all" : "drawn";
  function measureAccuracy(grader: Grader): Accuracy | null {
    const { rows, better, worse, gains } = whole[grader];
    const { labelled, right } = whole[grader].all;
    // A log alone has no second verdict for the rows that a stricter cutoff would escalate.
    if (labelled === 0 || (grader === "twoStage" && rows < whole.rows)) return null;
    const { accuracy, interval } = weighAccuracy(
      whole[grader][fair],
      strata.map((stratum) => ({ size: stratum[grader].rows, ...stratum[grader][fair] })),
    );
    const { pValue } = clusteredMcNemar({ lenient: better, strict: worse }, gains.moments);
    return {
      rows,
      labelled,
      right,
      accuracy,
      interval,
      againstReference: grader === "reference" || whole.reference.all.labelled === 0 ? null : { better, worse, pValue },
    };
  }
  return {
    rows: whole.rows,
    labelled: whole.labelled,
    drawn: isFullyLabelled ? whole.labelled : whole.drawn,
    blank: whole.blank,
    first: measureAccuracy("first"),
    reference: measureAccuracy("reference"),
    twoStage: measureAccuracy("twoStage"),
  };
}
