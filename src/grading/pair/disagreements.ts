import { groupBy } from "../../base/group-by.js";
import type { Direction, Label } from "../../base/scale.js";
import type { Stage } from "../../base/verdict.js";
import { byText } from "../../base/words.js";

/** What a row has only where answers were asked for. */
export const ROW_TEXTS = ["question", "answer", "firstExplanation", "referenceExplanation"] as const;

/** A row on which the two judges differ. */
export interface Disagreement extends Readonly<Partial<Record<(typeof ROW_TEXTS)[number], string | null>>> {
  readonly id: string;
  readonly category: string | null;
  readonly direction: Direction;
  /** The two verdicts. */
  readonly first: Label | null;
  readonly reference: Label | null;
  readonly probability: number | null;
  readonly decidedBy: Stage | null;
  readonly truth: Label | null;
  /** Null unless answers were asked for. */
  readonly answer: string | null;
}

/** How many rows of each direction a result lists. */
export const LISTED_PER_DIRECTION = 250;

/** Lenient first; then the most confident, since those are the ones that a cutoff lets through. */
export function byImportance(a: Disagreement, b: Disagreement): number {
  return byText(a.direction, b.direction) || (b.probability ?? -1) - (a.probability ?? -1) || byText(a.id, b.id);
}

/** The disagreeing rows that a comparison's own list has no room for. */
export interface UnlistedRows {
  readonly unlisted: readonly Disagreement[];
}

/** Lists the first rows of each direction, from rows that are in order of importance. */
export function splitAtLimit<Row>(
  rows: readonly Row[],
  directionOf: (row: Row) => string,
): Record<"listed" | "unlisted", Row[]> {
  const byDirection = [...groupBy(rows, directionOf).values()];
  return {
    listed: byDirection.flatMap((own) => own.slice(0, LISTED_PER_DIRECTION)),
    unlisted: byDirection.flatMap((own) => own.slice(LISTED_PER_DIRECTION)),
  };
}
