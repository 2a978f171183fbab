import type { Level } from "./certify.js";
import { type Interval, share, sum } from "./counts.js";
import { clopperPearson } from "./intervals.js";

export interface ReliabilityBin {
  readonly from: number;
  readonly to: number;
  readonly rows: number;
  readonly meanProbability: number;
  /** The share of the rows on which what was predicted came true. */
  readonly observed: number;
  readonly interval: Interval | null;
}

export interface CalibrationScores {
  readonly rows: number;
  /** The mean squared error of the probabilities (Brier, 1950). */
  readonly brier: number;
  /** The mean gap between probability and outcome over the bins (Naeini, Cooper and Hauskrecht, 2015). */
  readonly ece: number;
  /** The chance that a right row has a higher probability than a wrong one; ties count half. Null without both kinds. */
  readonly auroc: number | null;
  /** Those of [0, 0.1), …, [0.9, 1] that hold rows. */
  readonly bins: readonly ReliabilityBin[];
}

const BINS = 10;

function binsOf(levels: readonly Level[]): ReliabilityBin[] {
  const sums = Array.from({ length: BINS }, () => ({ rows: 0, right: 0, probability: 0 }));
  for (const { probability, rows, errors } of levels) {
    const bin = sums[Math.min(BINS - 1, Math.floor(probability * BINS))] as (typeof sums)[number];
    bin.rows += rows;
    bin.right += rows - errors;
    bin.probability += rows * probability;
  }
  return sums
    .map(({ rows, right, probability }, index) => ({
      from: index / BINS,
      to: (index + 1) / BINS,
      rows,
      meanProbability: probability / rows,
      observed: right / rows,
      interval: clopperPearson({ successes: right, trials: rows }),
    }))
    .filter(({ rows }) => rows > 0);
}

export function calibrationScores(levels: readonly Level[]): CalibrationScores | null {
  let [right, wrong, ordered, squaredError] = [0, 0, 0, 0];
  for (const { probability, rows, errors } of levels) {
    ordered += errors * (right + (rows - errors) / 2);
    squaredError += (rows - errors) * (1 - probability) ** 2 + errors * probability ** 2;
    right += rows - errors;
    wrong += errors;
  }
  const rows = right + wrong;
  if (rows === 0) return null;
  const bins = binsOf(levels);
  const ece = sum(bins.map((bin) => bin.rows * Math.abs(bin.observed - bin.meanProbability))) / rows;
  return { rows, brier: squaredError / rows, ece, auroc: share(ordered, right * wrong), bins };
}
