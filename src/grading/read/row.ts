import type { Label } from "../../base/scale.js";
import type { Stage } from "../../base/verdict.js";
import type { Ratings } from "./ratings.js";

/** What many rows have in common, and what decides how they count. What a row does not record is null. */
export interface RowKind {
  readonly category: string | null;
  /** What gave the answer, where systems are ranked. */
  readonly system: string | null;
  /** The final verdict. Null means ungraded, which is never a fail. */
  readonly verdict: Label | null;
  /** Ungraded, with no error or unreadable reply to say why: the verdict may be yet to come. */
  readonly isBlank: boolean;
  readonly firstVerdict: Label | null;
  readonly decidedBy: Stage | null;
  readonly auditVerdict: Label | null;
  readonly auditRate: number | null;
  /** Of several ratings, the most frequent. */
  readonly truth: Label | null;
  readonly ratings: Ratings | null;
}

/** What a row adds to a tally, beside its kind. */
export interface RowAmounts {
  /** How many rows it stands for: one, unless an engine has counted them. Its costs are those of all. */
  readonly rows: number;
  readonly probability: number | null;
  readonly cost: number | null;
  readonly firstCost: number | null;
  readonly referenceCost: number | null;
}

/** One graded answer, after its fields were found and checked. Its texts are kept as hashes. */
export interface Row extends RowKind, RowAmounts {
  /** The line, item or row of its file, for messages. */
  readonly place: number;
  readonly clusterHash: number | null;
  readonly answerHash: number | null;
  /** Of the answer without outer spaces and with plain line ends, where that is another text. */
  readonly trimmedHash: number | null;
  readonly contextHash: number | null;
  readonly questionHash: number | null;
}

/** Bills are added up in these, since whole numbers give the same total in any order. */
export const PICODOLLARS = 1e12;

/** The category of rows that have none, where others do. */
export const UNCATEGORISED = "(none)";

export function categoryOf(cell: Pick<Row, "category">): string {
  return cell.category ?? UNCATEGORISED;
}
