import type { Label } from "../../base/scale.js";
import type { Stage } from "../../base/verdict.js";
import type { Ratings } from "./ratings.js";

/** One graded answer, after its fields were found and checked. What a row does not record is null. */
export interface Row {
  /** The line, item or row of its file, for messages. */
  readonly place: number;
  /** How many rows it stands for: one, unless an engine has counted them. Its costs are those of all. */
  readonly rows: number;
  readonly category: string | null;
  readonly cluster: string | null;
  /** What gave the answer, where systems are ranked. */
  readonly system: string | null;
  /** The final verdict. Null means ungraded, which is never a fail. */
  readonly verdict: Label | null;
  /** Ungraded, with no error or unreadable reply to say why: the verdict may be yet to come. */
  readonly isBlank: boolean;
  readonly firstVerdict: Label | null;
  readonly probability: number | null;
  readonly decidedBy: Stage | null;
  readonly auditVerdict: Label | null;
  readonly auditRate: number | null;
  /** Of several ratings, the most frequent. */
  readonly truth: Label | null;
  readonly ratings: Ratings | null;
  readonly answerHash: number | null;
  /** Of the answer without outer spaces and with plain line ends, where that is another text. */
  readonly trimmedHash: number | null;
  readonly contextHash: number | null;
  readonly questionHash: number | null;
  readonly cost: number | null;
  readonly firstCost: number | null;
  readonly referenceCost: number | null;
}

/** Bills are added up in these, since whole numbers give the same total in any order. */
export const PICODOLLARS = 1e12;

/** The category of rows that have none, where others do. */
export const UNCATEGORISED = "(none)";

export function categoryOf(cell: Pick<Row, "category">): string {
  return cell.category ?? UNCATEGORISED;
}
