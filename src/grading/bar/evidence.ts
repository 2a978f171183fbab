import type { Outcome } from "../../base/result.js";
import type { Interval } from "../../stats/counts.js";
import { MOST_ROWS, smallestWhere } from "../../stats/rows-needed.js";
import type { BoundedShare } from "../proof/bounds.js";

/** A share's one-sided bounds, and what they alone would decide. */
export interface Evidence extends Pick<BoundedShare, "shortfall" | "untested"> {
  readonly confidence: number;
  /** The rows that the bounds rest on. From a stored tally with clusters, these are the rows of its draw. */
  readonly rows: number;
  readonly bounds: Interval;
  readonly outcome: Outcome;
}

/** How one test of one slice came out. */
export interface Ruling {
  readonly value: number | null;
  readonly bound: number | null;
  readonly outcome: Outcome;
  readonly evidence?: Evidence;
  /** Where only evidence is lacking: how many times these rows would settle it, or null where no number would. */
  readonly findGrowth?: () => number | null;
  readonly tooSmallToFail?: boolean;
}

/** Whether a bar limits a value from below or from above. */
type Side = "least" | "most";

/** One division is correctly rounded, as is a decimal bound, so 57 / 100 is the very number 0.57 and a tie is a tie. */
export function judgeValue(value: number | null, side: Side, bound: number | null): Ruling {
  if (value === null || bound === null) return { value, bound, outcome: "inconclusive" };
  return { value, bound, outcome: (side === "least" ? value >= bound : value <= bound) ? "pass" : "fail" };
}

/** Adds the bounds to a ruling on the observed share. They decide only where the bar gives a confidence. */
export function weighEvidence(
  asWritten: Ruling,
  side: Side,
  share: BoundedShare | null,
  confidence: number | undefined,
): Ruling {
  const level = confidence ?? 0.95;
  const bounds = share?.boundsAt(1 - level, 1);
  if (!share || !bounds || asWritten.bound === null)
    return confidence === undefined ? asWritten : { ...asWritten, outcome: "inconclusive" };

  // A draw can land on the other side of the bar from all rows together, which shows nothing.
  const isShown = (ends: Interval | null): boolean =>
    ends?.every((end) => judgeValue(end, side, asWritten.bound).outcome === asWritten.outcome) ?? false;
  const outcome = isShown(bounds) ? asWritten.outcome : "inconclusive";
  const { rows, boundsAt, shortfall, untested } = share;
  const evidence = { confidence: level, rows, bounds, outcome, shortfall, untested };
  if (confidence === undefined || outcome !== "inconclusive") return { ...asWritten, evidence };
  function findGrowth(): number | null {
    const enough = smallestWhere((total) => isShown(boundsAt(1 - level, total / rows)), rows + 1, MOST_ROWS);
    return enough && enough / rows;
  }
  return { ...asWritten, outcome, evidence, findGrowth };
}
