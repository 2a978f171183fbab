import { binomialCdf } from "../../stats/binomial.js";
import type { Figures } from "../measure/figures.js";
import { BASE_OF, type Limit, listLimits } from "./limit.js";

/** What a choice promises. Null is no limit. */
export interface Limits {
  readonly maxFlipped: number | null;
  readonly maxShift: number | null;
  readonly maxMissed: number | null;
}

export const NO_LIMITS: Limits = { maxFlipped: null, maxShift: null, maxMissed: null };

/** Some comparable rows, and the verdicts among them that a cutoff flips. */
export type FlipCounts = Pick<Figures, "comparable" | "failures" | "differing" | "lenient" | "strict">;

/** The errors that a limit counts, and the rows that it takes them as a share of. */
export function countUnder({ test, direction }: Limit, counts: FlipCounts): { errors: number; rows: number } {
  return {
    errors: counts[direction ?? "differing"] ?? 0,
    rows: BASE_OF[test] === "failed" ? (counts.failures ?? 0) : counts.comparable,
  };
}

/** The first limit that these very rows are over. */
export function findBrokenLimit(counts: FlipCounts, limits: Limits): Limit | undefined {
  return listLimits(limits).find((limit) => {
    const { errors, rows } = countUnder(limit, counts);
    return errors / rows > limit.bound;
  });
}

/** The chance of at least so many errors, in rows that are just at the limit which these are furthest over. */
export function findChanceOfExcess(counts: FlipCounts, limits: Limits): number {
  const chances = listLimits(limits).map((limit) => {
    const { errors, rows } = countUnder(limit, counts);
    return binomialCdf(rows - errors, rows, 1 - limit.bound);
  });
  return Math.min(1, ...chances);
}
