import type { Scale } from "../../base/scale.js";
import { type Cell, isCheckable, trustedVerdict, verdictBeforeAudit } from "../pair/tally.js";
import { addTruth, noTruthTotals } from "./accuracy.js";
import { PairedTotals } from "./paired-totals.js";
import type { CellCosts } from "./pricing.js";
import { callsReference, type Route, routeAt } from "./route.js";

/** Sums in picodollars, and counts of the rows that make them less than a bill. */
export class CostTotals {
  baseline = 0;
  first = 0;
  reference = 0;
  estimatedBaseline = 0;
  estimatedTwoStage = 0;
  unpricedFirst = 0;
  unpricedReference = 0;
}

/** A slice's running sums. All are linear in the cells, so a sweep moves a cell by taking it out and putting it back. */
export class Totals {
  rows = 0;
  handled = 0;
  /** The cheap judge against the trusted judge, on handled rows. */
  readonly compared: PairedTotals;
  /** Final verdicts as recorded, changed answers included. */
  readonly recorded: PairedTotals;
  /** The two-stage grader against the trusted judge, on comparable rows. */
  readonly twoStage: PairedTotals;
  readonly repeatFloor: PairedTotals;
  readonly escalatedFloor: PairedTotals;
  /** Handled rows of a log alone that no audit could have drawn, since the run escalated them. */
  unauditable = 0;
  /** A log alone, as it ran: its fails, the rows that its cheap judge decided, and the audits of those. */
  readonly log: { failed: number; kept: number; readonly audits: PairedTotals };
  readonly cost = new CostTotals();
  readonly truth = noTruthTotals();

  constructor(scale: Scale) {
    this.compared = new PairedTotals(scale);
    this.recorded = new PairedTotals(scale);
    this.twoStage = new PairedTotals(scale);
    this.repeatFloor = new PairedTotals(scale);
    this.escalatedFloor = new PairedTotals(scale);
    this.log = { failed: 0, kept: 0, audits: new PairedTotals(scale) };
  }
}

function addCost(cost: CostTotals, cell: Cell, costs: CellCosts, route: Route, sign: number): void {
  const rows = sign * cell.rows;
  const callsFirst = route !== "direct";
  const paysReference = callsReference(cell, route);
  cost.baseline += sign * (costs.baseline ?? 0);
  if (callsFirst) cost.first += sign * (costs.first ?? 0);
  if (paysReference) cost.reference += sign * (costs.reference ?? 0);
  if (callsFirst && costs.first === null) cost.unpricedFirst += rows;
  if (costs.baseline === null) cost.unpricedReference += rows;

  const hasBothBills = (!callsFirst || cell.firstBill !== null) && (!paysReference || cell.referenceBill !== null);
  const isBilled = (cell.combinedBill !== null || hasBothBills) && route === routeAt(cell, null);
  if (!isBilled) cost.estimatedTwoStage += rows;
  if (cell.baselineBill === null) cost.estimatedBaseline += rows;
}

/** Adds a cell's rows on the given route, or with a sign of −1 takes them out again. */
export function addCell(totals: Totals, cell: Cell, costs: CellCosts, route: Route, sign: 1 | -1 = 1): void {
  if (cell.step === "onlyReference") return;
  const rows = sign * cell.rows;
  totals.rows += rows;
  addCost(totals.cost, cell, costs, route, sign);
  addTruth(totals.truth, cell, route, sign);
  totals.recorded.add(cell, cell.final, cell.reference, sign);
  if (cell.step === "comparable") {
    totals.twoStage.add(cell, route === "handled" ? cell.first : cell.reference, cell.reference, sign);
    if (cell.decidedBy === "reference") totals.escalatedFloor.add(cell, cell.final, cell.reference, sign);
  }
  if (cell.step === "unpaired") {
    if (verdictBeforeAudit(cell) === "fail") totals.log.failed += rows;
    if (cell.final !== null && cell.decidedBy !== "reference") totals.log.kept += rows;
    totals.log.audits.add(cell, cell.first, cell.audit, sign);
  }
  if (route !== "handled") return;
  totals.handled += rows;
  if (cell.step === "unpaired" && cell.decidedBy === "reference") totals.unauditable += rows;
  if (!isCheckable(cell)) return;
  totals.compared.add(cell, cell.first, trustedVerdict(cell), sign);
  totals.repeatFloor.add(cell, cell.repeat, cell.reference, sign);
}
