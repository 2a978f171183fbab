import { buildScorer, findDirection, type Label } from "../../base/scale.js";
import { visitClusters } from "../../stats/cluster-sums.js";
import { type Interval, sum } from "../../stats/counts.js";
import { krippendorffAlpha } from "../../stats/krippendorff.js";
import { ClusteredMean, findPad } from "../../stats/padded-mean.js";
import { type Cell, countRows, scaleOf, type Tally } from "../pair/tally.js";
import { listRatings } from "../read/ratings.js";

/** A judge, as if it were one more rater. */
export interface AgainstPeople {
  readonly items: number;
  /** The share of an item's raters that it agrees with. */
  readonly agreement: number;
  /** That, less the raters' agreement with each other on the same items, with its 95% interval. */
  readonly gap: number;
  readonly interval: Interval;
}

/** Over the items with two ratings or more. */
export interface People {
  readonly items: number;
  /** Those on which no label is the most frequent, and which so have no truth. */
  readonly ties: number;
  /** Krippendorff's: nominal, or interval on a scale. */
  readonly alpha: number | null;
  /** The share of an item's pairs of raters that agree: the floor from people. */
  readonly agreement: number;
  readonly first: AgainstPeople | null;
  readonly reference: AgainstPeople | null;
}

function countAgreeing(cell: Cell, verdict: Label): number {
  return listRatings(cell, cell.scale).filter((rating) => findDirection(cell.scale, verdict, rating) === null).length;
}

function findFloor(cell: Cell): number {
  const ratings = listRatings(cell, cell.scale);
  return sum(ratings.map((rating) => countAgreeing(cell, rating) - 1)) / (ratings.length * (ratings.length - 1));
}

function measureJudge(rated: Tally, verdictOf: (cell: Cell) => Label | null): AgainstPeople | null {
  const gaps = new ClusteredMean();
  let agreed = 0;
  for (const cell of rated) {
    const verdict = verdictOf(cell);
    if (verdict === null) continue;
    const agreement = countAgreeing(cell, verdict) / listRatings(cell, cell.scale).length;
    const gap = agreement - findFloor(cell);
    agreed += cell.rows * agreement;
    const alone = visitClusters(cell, (cluster, rows) => gaps.add(gap, cluster, rows));
    gaps.add(gap, null, alone);
  }
  if (gaps.rows === 0) return null;
  const { mean, margin } = gaps.estimate(findPad([0, 1]));
  return {
    items: gaps.rows,
    agreement: agreed / gaps.rows,
    gap: mean,
    interval: [Math.max(-1, mean - margin), Math.min(1, mean + margin)],
  };
}

export function measurePeople(tally: Tally): People | null {
  const rated = tally.filter(({ ratings }) => ratings !== null);
  if (rated.length === 0) return null;
  const [scale, items] = [scaleOf(tally), countRows(rated)];
  const scores = rated.map((cell) => ({ rows: cell.rows, ratings: listRatings(cell, scale).map(buildScorer(scale)) }));
  return {
    items,
    ties: countRows(rated, ({ truth }) => truth === null),
    alpha: krippendorffAlpha(scores, scale.ordered ? "interval" : "nominal"),
    agreement: sum(rated.map((cell) => cell.rows * findFloor(cell))) / items,
    first: measureJudge(rated, ({ first }) => first),
    // The ratings are of the cheap judge's answer.
    reference: measureJudge(rated, ({ step, reference }) => (step === "comparable" ? reference : null)),
  };
}
