import { isHandledAsRun } from "../measure/route.js";
import { type Cell, countRows, type Tally, verdictBeforeAudit } from "../pair/tally.js";
import { BASE_OF, type Limit } from "./limit.js";

/** The rows of a log, or of one slice of it, by which its audits' rates become the shares that limits speak of. */
export interface LogCounts {
  readonly rows: number;
  readonly handled: number;
  /** The rows that it recorded as a fail, by either judge. */
  readonly failed: number;
}

export function countLog(cells: Tally, isHandled: (cell: Cell) => boolean = isHandledAsRun): LogCounts {
  return {
    rows: countRows(cells),
    handled: countRows(cells, isHandled),
    failed: countRows(cells, (cell) => verdictBeforeAudit(cell) === "fail"),
  };
}

/** The chance of an error that each audit may have: the errors that keep the limit, as a share of the handled rows. */
export function findAllowedRate({ test, bound }: Limit, { rows, handled, failed }: LogCounts): number {
  const allowed = test === "minAgreement" ? 1 - bound : bound;
  // The failures are those that passed, and at most all that were recorded as fails.
  const bases = { handled, all: rows, failed: failed / (1 - allowed) };
  return handled === 0 ? allowed : Math.min(1, (allowed * bases[BASE_OF[test]]) / handled);
}

/** The share of handled rows that the manual advises to audit. */
export const USUAL_AUDIT_RATE = 0.05;
