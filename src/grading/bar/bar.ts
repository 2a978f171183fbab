import type { Outcome } from "../../base/result.js";
import { LIMIT_TESTS } from "../proof/limit.js";

export const TESTS = [...LIMIT_TESTS, "notLenientAt", "maxLenient", "minCoverage", "minCompared"] as const;
export type Test = (typeof TESTS)[number];

/** One failure fails the whole; otherwise anything inconclusive makes it inconclusive. */
export function combined(outcomes: readonly string[]): Outcome {
  if (outcomes.includes("fail")) return "fail";
  return outcomes.includes("inconclusive") || !outcomes.includes("pass") ? "inconclusive" : "pass";
}
