import { InputError } from "../../../base/input-error.js";
import { option, say } from "../../../base/message.js";
import { quote } from "../../../base/words.js";
import type { Figures } from "../../measure/figures.js";
import { BASE_OF, type Limit, listLimits } from "../../proof/limit.js";

/** What a choice promises. Null is no limit. */
export interface Limits {
  readonly maxFlipped: number | null;
  readonly maxShift: number | null;
  readonly maxMissed: number | null;
}

export const NO_LIMITS: Limits = { maxFlipped: null, maxShift: null, maxMissed: null };

/** Some comparable rows, and the verdicts among them that a cutoff flips. */
export type FlipCounts = Pick<Figures, "comparable" | "failures" | "differing" | "lenient" | "strict">;

/** A coin flips half of all verdicts, so a larger limit is a percentage that was meant as a share. */
const LARGEST_LIMIT = 0.5;

export function readLimit(limit: number | undefined, name: keyof Limits): number | null {
  if (limit === undefined) return null;
  if (typeof limit === "number" && limit > 0 && limit < LARGEST_LIMIT) return limit;
  const isPercent = typeof limit === "number" && limit >= LARGEST_LIMIT && limit < 100 * LARGEST_LIMIT;
  const remedy = isPercent
    ? say`For ${limit}%, write ${option(name, Number(`${limit}e-2`))}.`
    : say`${limit === 0 ? "No number of rows can show that nothing ever flips. " : ""}For 1%, write ${option(name, 0.01)}.`;
  const base = name === "maxMissed" ? "the trusted judge's fails" : "all verdicts";
  throw new InputError(
    say`${option(name)} is ${quote(limit)}; expected a share of ${base}, over 0 and under ${LARGEST_LIMIT}. ${remedy}`,
  );
}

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
