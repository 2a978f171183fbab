import { binomialCdf } from "./binomial.js";
import type { Interval, PairedCounts } from "./counts.js";
import { TAIL_OF_95 } from "./intervals.js";
import { MOST_ROWS, smallestWhere } from "./rows-needed.js";

/** How a run checks itself. */
export interface CheckPlan {
  /** The wrong verdicts that the run may keep. */
  readonly budget: number;
  /** The cheap judge's verdicts stand down to the check that finds this many disagreements. */
  readonly stopAfter: number;
  /** Each row's chance of being checked. */
  readonly rate: number;
}

const RATE_STEPS = 10_000;

/**
 * More than `budget` wrong verdicts are kept only if fewer than `stopAfter` of the first `budget + stopAfter`
 * disagreements were drawn. Each was drawn by its own coin, so that chance is binomial, and the rate holds it to `delta`.
 * Any `stopAfter` is valid. A larger one takes fewer checks and stops sooner, and budget^(2/3) / 3 balances the two.
 */
export function planChecks(rows: number, limit: number, delta: number): CheckPlan {
  const budget = Math.floor(limit * rows + 1e-9);
  const stopAfter = smallestWhere((found) => 27 * found ** 3 > budget ** 2, 1, budget + 1) as number;
  const isEnough = (steps: number): boolean =>
    binomialCdf(stopAfter - 1, budget + stopAfter, steps / RATE_STEPS) <= delta + 1e-12;
  return { budget, stopAfter, rate: (smallestWhere(isEnough, 1, RATE_STEPS) as number) / RATE_STEPS };
}

/** The errors that the draw passed over before it had found so many: a negative binomial's quantile. */
function countUnseen(found: number, rate: number, quantile: number): number {
  if (found === 0) return 0;
  const reaches = (unseen: number): boolean => 1 - binomialCdf(found - 1, found + unseen, rate) >= quantile;
  return smallestWhere(reaches, 0, MOST_ROWS) as number;
}

/** The upper bound counts up to the next error that would have been found. */
function estimateUnseen(found: number, rate: number): { mean: number; less: number; more: number } {
  const mean = (found * (1 - rate)) / rate;
  const [low, high] = [countUnseen(found, rate, TAIL_OF_95), countUnseen(found + 1, rate, 1 - TAIL_OF_95)];
  return { mean, less: mean - low, more: high - mean };
}

/**
 * How many more passes the trusted judge would give to the rows that were kept, from the errors that the checks found up
 * to their stop. The two directions' 95% limits are joined by MOVER (Zou and Donner, 2008).
 */
export function estimateLostPasses(
  found: Pick<PairedCounts, "lenient" | "strict">,
  rate: number,
): { estimate: number; interval: Interval } {
  const [lenient, strict] = [estimateUnseen(found.lenient, rate), estimateUnseen(found.strict, rate)];
  const estimate = strict.mean - lenient.mean;
  return {
    estimate,
    interval: [estimate - Math.hypot(lenient.more, strict.less), estimate + Math.hypot(lenient.less, strict.more)],
  };
}
