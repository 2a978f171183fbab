import { PICODOLLARS, type RowAmounts, type RowKind } from "../read/row.js";
import type { Cell } from "./tally.js";

type Bills = Pick<Cell, "firstBill" | "referenceBill" | "combinedBill">;

const UNBILLED: Bills = { firstBill: null, referenceBill: null, combinedBill: null };

function pico(dollars: number | null): number | null {
  return dollars === null ? null : Math.round(dollars * PICODOLLARS);
}

/** What is left of a row's cost, once one of its calls is paid for. */
function findRest(cost: number | null, part: number | null): number | null {
  return cost === null ? null : Math.max(0, (pico(cost) ?? 0) - (pico(part) ?? 0));
}

/** Says which of a candidate row's calls its recorded costs paid for. `cost` is the whole row's. */
export function splitBills(
  row: RowKind | undefined,
  { probability, cost, firstCost, referenceCost }: RowAmounts,
): Bills {
  if (!row || (cost ?? firstCost ?? referenceCost) === null) return UNBILLED;
  if (row.decidedBy !== "reference" && row.auditVerdict === null) {
    // A reference cost of 0 on a handled row says that no call was made, not that one would have been free.
    return { firstBill: pico(firstCost ?? cost), referenceBill: pico(referenceCost || null), combinedBill: null };
  }
  const hadFirstPass = probability !== null || row.firstVerdict !== null;
  if (hadFirstPass && firstCost === null && referenceCost === null) return { ...UNBILLED, combinedBill: pico(cost) };
  return {
    firstBill: pico(firstCost) ?? (hadFirstPass ? findRest(cost, referenceCost) : null),
    referenceBill: pico(referenceCost) ?? findRest(cost, firstCost),
    combinedBill: null,
  };
}

/** What the reference run paid to grade a row. A call that failed, or was never made, sets no price. */
export function findBaselineBill(row: RowKind | undefined, { cost, referenceCost }: RowAmounts): number | null {
  return row?.verdict && row.decidedBy !== "first" ? pico(referenceCost ?? cost) : null;
}
