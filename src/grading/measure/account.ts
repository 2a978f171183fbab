import type { Scale } from "../../base/scale.js";
import { type Cell, isCheckable, trustedVerdict, verdictBeforeAudit, wasOpenToAudit } from "../pair/tally.js";
import { TruthTotals } from "./accuracy.js";
import { PairedTotals } from "./paired-totals.js";
import type { CellCosts } from "./pricing.js";
import { callsReference, isHandledAsRun, type Route, routeAt } from "./route.js";

/** Sums in picodollars, and counts of the rows that make them less than a bill. */
class CostTotals {
  baseline = 0;
  first = 0;
  reference = 0;
  estimatedBaseline = 0;
  estimatedTwoStage = 0;
  unpricedFirst = 0;
  unpricedReference = 0;

  add(cell: Cell, costs: CellCosts, route: Route, sign: 1 | -1): void {
    const rows = sign * cell.rows;
    const callsFirst = route !== "direct";
    const paysReference = callsReference(cell, route);
    this.baseline += sign * (costs.baseline ?? 0);
    if (callsFirst) this.first += sign * (costs.first ?? 0);
    if (paysReference) this.reference += sign * (costs.reference ?? 0);
    if (callsFirst && costs.first === null) this.unpricedFirst += rows;
    if (costs.baseline === null) this.unpricedReference += rows;

    const hasBothBills = (!callsFirst || cell.firstBill !== null) && (!paysReference || cell.referenceBill !== null);
    const isBilled = (cell.combinedBill !== null || hasBothBills) && route === routeAt(cell, null);
    if (!isBilled) this.estimatedTwoStage += rows;
    if (cell.baselineBill === null) this.estimatedBaseline += rows;
  }
}

/** A slice's running sums. All are linear in the cells, so a sweep moves a cell by taking it out and putting it back. */
export class Account {
  rows = 0;
  handled = 0;
  /** The cheap judge against the trusted judge, on handled rows. */
  readonly checked: PairedTotals;
  /** Final verdicts as recorded, changed answers included. */
  readonly recorded: PairedTotals;
  /** The two-stage grader against the trusted judge, on comparable rows. */
  readonly twoStage: PairedTotals;
  readonly repeatFloor: PairedTotals;
  readonly escalatedFloor: PairedTotals;
  /** Handled rows of a log alone that no audit could have drawn, since the run escalated them. */
  unauditable = 0;
  readonly auditRates = new Set<number | null>();
  /** A log alone, as it ran: its fails, the rows that its cheap judge decided, and the audits of those. */
  readonly log: { failed: number; kept: number; readonly audits: PairedTotals };
  readonly cost = new CostTotals();
  readonly truth = new TruthTotals();

  /** `name` is a category's or a group's; null for all rows. */
  constructor(
    readonly name: string | null,
    scale: Scale,
  ) {
    this.checked = new PairedTotals(scale);
    this.recorded = new PairedTotals(scale);
    this.twoStage = new PairedTotals(scale);
    this.repeatFloor = new PairedTotals(scale);
    this.escalatedFloor = new PairedTotals(scale);
    this.log = { failed: 0, kept: 0, audits: new PairedTotals(scale) };
  }

  /** `checked`, or none: audits speak only for the rows that they were drawn from, and only if all were drawn at one rate. */
  get compared(): PairedTotals {
    return this.unauditable > 0 || this.auditRates.size > 1 ? new PairedTotals(this.checked.scale) : this.checked;
  }

  /** Adds a cell's rows on the given route, or with a sign of −1 takes them out again. */
  add(cell: Cell, costs: CellCosts, route: Route, sign: 1 | -1): void {
    if (cell.step === "onlyReference") return;
    const rows = sign * cell.rows;
    this.rows += rows;
    this.cost.add(cell, costs, route, sign);
    this.truth.add(cell, route, sign);
    this.recorded.add(cell, cell.final, cell.reference, sign);
    if (cell.step === "comparable") {
      this.twoStage.add(cell, route === "handled" ? cell.first : cell.reference, cell.reference, sign);
      if (cell.decidedBy === "reference") this.escalatedFloor.add(cell, cell.final, cell.reference, sign);
    }
    if (cell.step === "unpaired") {
      if (verdictBeforeAudit(cell) === "fail") this.log.failed += rows;
      if (isHandledAsRun(cell)) this.log.kept += rows;
      this.log.audits.add(cell, cell.first, cell.audit, sign);
    }
    if (route !== "handled") return;
    this.handled += rows;
    if (wasOpenToAudit(cell)) this.auditRates.add(cell.auditRate);
    if (cell.step === "unpaired" && cell.decidedBy === "reference") this.unauditable += rows;
    if (!isCheckable(cell)) return;
    this.checked.add(cell, cell.first, trustedVerdict(cell), sign);
    this.repeatFloor.add(cell, cell.repeat, cell.reference, sign);
  }
}
