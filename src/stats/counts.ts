import { InputError } from "../base/input-error.js";

/** `[low, high]`. */
export type Interval = readonly [low: number, high: number];

export interface Proportion {
  readonly successes: number;
  readonly trials: number;
}

/** Two graders' verdicts on the same rows. */
export interface PairedCounts {
  readonly bothPass: number;
  /** The cheap judge passes what the trusted judge fails. */
  readonly lenient: number;
  /** The cheap judge fails what the trusted judge passes. */
  readonly strict: number;
  readonly bothFail: number;
}

/** A share of nothing is undefined, not zero. */
export function share(part: number, whole: number): number | null {
  return whole === 0 ? null : part / whole;
}

export function sum(values: Iterable<number>): number {
  let total = 0;
  for (const value of values) total += value;
  return total;
}

export function requireCounts(caller: string, counts: readonly number[]): void {
  const at = counts.findIndex((value) => !Number.isInteger(value) || value < 0);
  if (at >= 0) throw new InputError(`${caller} takes whole counts of zero or more, not ${counts[at]}.`);
}
