import { type Interval, type Proportion, sum } from "./counts.js";
import { exactBounds } from "./intervals.js";

export interface Stratum extends Proportion {
  /** The rows that the trials were drawn from. */
  readonly size: number;
}

/**
 * A share, weighted by the strata's sizes. Its 95% interval is Clopper-Pearson's at Kish's effective sample size (after
 * Korn and Graubard, 1998), so with equal sampling rates it is the plain one. Null while a stratum has no trial.
 */
export function stratifiedShare(all: readonly Stratum[]): { estimate: number; interval: Interval | null } | null {
  const strata = all.filter(({ size }) => size > 0);
  if (strata.length === 0 || strata.some(({ trials }) => trials === 0)) return null;
  const total = sum(strata.map(({ size }) => size));
  const estimate = sum(strata.map(({ size, successes, trials }) => (size * successes) / trials)) / total;
  const trials = total ** 2 / sum(strata.map((stratum) => stratum.size ** 2 / stratum.trials));
  return { estimate, interval: exactBounds({ successes: estimate * trials, trials }, 0.025) };
}
