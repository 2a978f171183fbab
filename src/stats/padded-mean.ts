import { getOrInsert } from "../base/group-by.js";
import { sum } from "./counts.js";
import { TAIL_OF_95 } from "./intervals.js";
import { studentPValue, studentQuantile } from "./special-functions.js";

/** A mean with the margin of its 95% interval. */
export interface MeanEstimate {
  readonly mean: number;
  readonly margin: number;
  /** The two-sided p-value of a mean that is this far from the one supposed. */
  pValueAt(distance: number): number;
}

/** Errors that are too rare to be in a sample add nothing to its variance. So three are added, each of a step across the range. */
export function findPad(scores: readonly number[]): number {
  const range = Math.max(...scores) - Math.min(...scores);
  return (3 * range ** 2) / (scores.length - 1);
}

/** The mean of values that may share clusters, for new rows like these. */
export class ClusteredMean {
  rows = 0;
  private total = 0;
  private readonly lone = { rows: 0, total: 0, squares: 0 };
  private readonly clusters = new Map<number, { rows: number; total: number }>();

  add(value: number, cluster: number | null, rows: number = 1): void {
    const sums = cluster === null ? this.lone : getOrInsert(this.clusters, cluster, () => ({ rows: 0, total: 0 }));
    sums.rows += rows;
    sums.total += rows * value;
    if (cluster === null) this.lone.squares += rows * value ** 2;
    this.rows += rows;
    this.total += rows * value;
  }

  /**
   * Each cluster's squared residual is scaled up by its leverage (Bell and McCaffrey, 2002), and the degrees of freedom
   * are those of Kish's effective number of clusters. `pad` is added to the sum of squares.
   */
  estimate(pad: number): MeanEstimate {
    const { rows, lone } = this;
    const mean = this.total / rows;
    const loneSquares = Math.max(0, lone.squares - 2 * mean * lone.total + lone.rows * mean ** 2);
    let [squares, sharesSquared] = [loneSquares / (1 - 1 / rows), lone.rows / rows ** 2];
    for (const own of this.clusters.values()) {
      squares += (own.total - own.rows * mean) ** 2 / (1 - own.rows / rows);
      sharesSquared += (own.rows / rows) ** 2;
    }
    // One cluster alone shows nothing of the next.
    const error = lone.rows + this.clusters.size < 2 ? Number.POSITIVE_INFINITY : Math.sqrt(squares + pad) / rows;
    const degrees = Math.max(1, 1 / sharesSquared - 1);
    return {
      mean,
      margin: studentQuantile(TAIL_OF_95, degrees) * error,
      pValueAt: (distance) => studentPValue(distance / error, degrees),
    };
  }
}

/** Some checked rows with the same two scores. */
export interface CheckedScores {
  readonly rows: number;
  /** The inverse of each row's chance of a check. */
  readonly weight: number;
  readonly recorded: number;
  readonly checker: number;
}

/**
 * The mean score that a checker would give to all of some rows, by the regression estimator (Cochran, 1977, chapter 7).
 * Its slope is kept from 0 to 1, so that a poor cheap judge does no harm. It takes three checks or more.
 */
export function correctMean(
  all: { readonly rows: number; readonly recorded: number },
  checks: readonly CheckedScores[],
  pad: number,
): { estimate: number; margin: number; slope: number } {
  const checked = sum(checks.map(({ rows }) => rows));
  const totalWeight = sum(checks.map(({ rows, weight }) => rows * weight));
  const average = (measure: (check: CheckedScores) => number): number =>
    sum(checks.map((check) => check.rows * check.weight * measure(check))) / totalWeight;
  const [recorded, checker] = [average((own) => own.recorded), average((own) => own.checker)];
  const spread = average((own) => (own.recorded - recorded) ** 2);
  const fitted = spread > 1e-12 ? average((own) => (own.recorded - recorded) * (own.checker - checker)) / spread : 1;
  const slope = Math.min(1, Math.max(0, fitted));
  const rest = checker - slope * recorded;
  const weighResidual = (own: CheckedScores): number =>
    ((own.checker - slope * own.recorded - rest) * own.weight * checked) / totalWeight;
  const squares = sum(checks.map((own) => own.rows * weighResidual(own) ** 2));
  // An unseen error would weigh as much as the most thinly checked rows do.
  const heaviest = (Math.max(...new Set(checks.map(({ weight }) => weight))) * checked) / totalWeight;
  const variance = (Math.max(0, 1 - checked / all.rows) * (squares + pad * heaviest ** 2)) / (checked * (checked - 2));
  return {
    estimate: slope * all.recorded + rest,
    margin: studentQuantile(TAIL_OF_95, checked - 2) * Math.sqrt(variance),
    slope,
  };
}
