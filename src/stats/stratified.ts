import { type Interval, type Proportion, sum } from "./counts.js";

export interface Stratum extends Proportion {
  /** The rows that the trials were drawn from. */
  readonly size: number;
}

/**
 * A share, weighted by the strata's sizes, as successes in Kish's effective number of trials. Exact bounds on that are
 * Korn and Graubard's (1998), and with equal sampling rates the plain ones. Null while a stratum has no trial.
 */
export function stratifiedShare(all: readonly Stratum[]): (Proportion & { readonly estimate: number }) | null {
  const strata = all.filter(({ size }) => size > 0);
  if (strata.length === 0 || strata.some(({ trials }) => trials === 0)) return null;
  const total = sum(strata.map(({ size }) => size));
  // Dividing first keeps a share of all from rounding to just over 1, which has no bounds.
  const estimate = sum(strata.map(({ size, successes, trials }) => size * (successes / trials))) / total;
  const trials = total ** 2 / sum(strata.map((stratum) => stratum.size ** 2 / stratum.trials));
  return { estimate, successes: estimate * trials, trials };
}

/** One part of some rows, with the mean that is estimated for it. */
export interface EstimatedPart {
  readonly size: number;
  readonly estimate: number;
  readonly interval: Interval;
}

/** The mean over all parts. Their intervals are joined by MOVER (Zou and Donner, 2008), which takes them as independent. */
export function addParts(parts: readonly EstimatedPart[], [lowest, highest]: Interval): Omit<EstimatedPart, "size"> {
  const total = sum(parts.map(({ size }) => size));
  const estimate = sum(parts.map((part) => part.size * part.estimate)) / total;
  const marginTo = (end: 0 | 1): number =>
    Math.hypot(...parts.map((part) => part.size * (part.interval[end] - part.estimate))) / total;
  const clip = (mean: number): number => Math.min(highest, Math.max(lowest, mean));
  return { estimate: clip(estimate), interval: [clip(estimate - marginTo(0)), clip(estimate + marginTo(1))] };
}
