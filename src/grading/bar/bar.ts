import type { Cutoff } from "../../base/cutoff.js";
import type { BySlice, Groups } from "../../base/options.js";
import type { Outcome } from "../../base/result.js";
import { LIMIT_TESTS } from "../proof/limit.js";

export const TESTS = [...LIMIT_TESTS, "notLenientAt", "maxLenient", "minCoverage", "minCompared"] as const;
export type Test = (typeof TESTS)[number];

/** The bound of each test that it has. */
export interface Criterion extends Readonly<Partial<Record<Exclude<Test, "minAgreement">, number | undefined>>> {
  /** A category or a group. With neither this nor `each`, all rows. */
  readonly in?: string | undefined;
  readonly each?: "category" | "group" | undefined;
  readonly minAgreement?: number | "floor" | undefined;
  /** Lets one-sided bounds at this confidence decide an agreement or a limit on flips, in place of the observed share. */
  readonly confidence?: number | undefined;
}

/** What a two-stage grader must show, written down before its results are seen. */
export interface Bar {
  readonly groups?: Groups | undefined;
  readonly cutoffs?: BySlice<Cutoff> | undefined;
  readonly criteria: readonly Criterion[];
  readonly maxUngraded?: number | undefined;
  readonly maxUnjoined?: number | undefined;
  readonly tolerance?: number | undefined;
}

/** One failure fails the whole; otherwise anything inconclusive makes it inconclusive. */
export function combined(outcomes: readonly string[]): Outcome {
  if (outcomes.includes("fail")) return "fail";
  return outcomes.includes("inconclusive") || !outcomes.includes("pass") ? "inconclusive" : "pass";
}
