import { requireKnownOptions } from "../../../base/options.js";
import { type ResultOf, toResult } from "../../../base/result.js";
import { type Calibration, measureCalibration } from "../../measure/calibration.js";
import { type Comparison, compareAtCutoffs } from "../../measure/comparison.js";
import { measurePoint, type SweepPoint, usableCutoffs, walkCutoffs } from "../../measure/curve.js";
import { shrinkFor } from "../../measure/grid-tally.js";
import { COMPARE_OPTIONS, type CompareOptions, numericCutoffs } from "../../measure/slices.js";
import type { UnlistedRows } from "../../pair/disagreements.js";
import type { Pairing } from "../../pair/pairing.js";

export interface CompareResult extends ResultOf<"compare", UnlistedRows>, Comparison {
  /** All rows at a spread of cutoffs, for the charts. `sweep` gives every cutoff and slice. */
  readonly curve: readonly SweepPoint[];
  readonly calibration: readonly Calibration[];
}

const CURVE_POINTS = 120;

/**
 * Agreement, its direction, the score change, the floor and the cost, at one choice of cutoffs or as recorded.
 * @example
 * const pairing = await pairRuns({ reference: "data/model2-reference.jsonl", candidate: "data/model2-live.jsonl" });
 * compare(pairing, { cutoff: { "*": 0.95, recall: 0.9 } }).overall.agreement; // 0.993
 */
export function compare(pairing: Pairing, options: CompareOptions = {}): CompareResult {
  requireKnownOptions(options, COMPARE_OPTIONS, "compare");
  const cutoffs = usableCutoffs(pairing.tally, CURVE_POINTS);
  const tally = shrinkFor(pairing.tally, [...cutoffs, ...numericCutoffs(options.cutoff)]);
  const { comparison, warnings, unlisted } = compareAtCutoffs(pairing, options, tally);
  const curve = walkCutoffs(tally, options, cutoffs, measurePoint).reverse();
  const calibration = measureCalibration(pairing.tally);
  return toResult("compare", { ...comparison, curve, calibration, inputs: pairing.inputs, warnings }, { unlisted });
}
