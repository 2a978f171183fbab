import type { Scale } from "../../../base/scale.js";
import type { Stage } from "../../../base/verdict.js";
import type { Call } from "../../../runtime/stage.js";
import { type Cost, measureCost } from "../../measure/figures.js";
import { ledgerAt } from "../../measure/ledger.js";
import { Pricing } from "../../measure/pricing.js";
import { findSlices, type Prices } from "../../measure/slices.js";
import { type Cell, EMPTY_CELL } from "../../pair/tally.js";
import { TallyBuilder } from "../../pair/tally-builder.js";
import { PICODOLLARS } from "../../read/row.js";
import type { JudgedRow } from "./judged-row.js";

type Priced = Pick<JudgedRow, "category"> & Partial<JudgedRow>;

function toBill(call: Call | undefined): number | null {
  return call?.cost === undefined ? null : Math.round(call.cost * PICODOLLARS);
}

/** A row as the reader would count it in the log, so that its cost follows the rules of every other command. */
function toCell({ category, first, reference, fate = "kept" }: Priced, scale: Scale): Cell {
  const [cheap, trusted] = [first?.verdict ?? null, reference?.verdict ?? null];
  return {
    ...EMPTY_CELL,
    scale,
    category,
    probability: first?.probability === undefined ? null : 1,
    decidedBy: fate === "sent" ? "reference" : "first",
    first: cheap,
    final: fate === "sent" ? trusted : cheap,
    audit: fate === "checked" ? trusted : null,
    firstBill: toBill(first),
    referenceBill: fate === "kept" ? null : toBill(reference),
    // In a replay, the trusted run has the bill of a row that would not have been sent.
    baselineBill: fate === "kept" && trusted !== null ? toBill(reference) : null,
  };
}

/** The dollars that the user gives for a call. */
export type PriceOf = (judge: Stage, row: JudgedRow) => number | null;

/** A price that fits no category is refused here, before any call is made. */
export function listPrices(rows: readonly JudgedRow[], scale: Scale, prices: Prices | null | undefined): PriceOf {
  const cells = [...new Set(rows.map(({ category }) => category))].map((category) => toCell({ category }, scale));
  const pricing = new Pricing(cells, findSlices(cells), prices ?? undefined);
  const byCategory = new Map(cells.map((cell) => [cell.category, pricing.price(cell)]));
  return (judge, { category }) => {
    const price = byCategory.get(category)?.[judge] ?? null;
    return price && price / PICODOLLARS;
  };
}

/** Null unless every call has a bill or a price. */
export function priceRun(rows: readonly JudgedRow[], scale: Scale, prices: Prices | null | undefined): Cost | null {
  if (!prices && rows.every(({ reference }) => reference?.cost === undefined)) return null;
  const builder = new TallyBuilder();
  for (const row of rows) builder.add(toCell(row, scale));
  return measureCost(ledgerAt(builder.finish(), { prices }).ledger.overall);
}
