import type { PairedCounts } from "../stats/counts.js";
import type { CellCosts } from "./pricing.js";
import { type Route, routeOf } from "./route.js";
import type { Verdict } from "./row.js";
import { type Cell, checkOf, isCheckable } from "./tally.js";
import { addTruth, noTruthTotals, type TruthTotals } from "./truth.js";

type OpenCounts = { -readonly [Key in keyof PairedCounts]: number };

/** A slice's running sums. All are linear in the cells, so a sweep moves a cell by taking it out and putting it back. */
export interface Totals {
  rows: number;
  handled: number;
  /** The first pass against the reference, on handled rows. */
  readonly compared: OpenCounts;
  /** The same, with one row for each cluster. */
  readonly independent: OpenCounts;
  /** Final verdicts as recorded, changed answers included. */
  readonly recorded: OpenCounts;
  /** The two-stage grader against the reference, on comparable rows. */
  readonly twoStage: OpenCounts;
  readonly repeatFloor: OpenCounts;
  readonly escalatedFloor: OpenCounts;
  /** Handled rows of a log alone that no audit could have drawn, since the run did not keep them. */
  unauditable: number;
  readonly cost: CostTotals;
  readonly truth: TruthTotals;
}

/** Sums in picodollars, and counts of the rows that make them less than a bill. */
export interface CostTotals {
  baseline: number;
  first: number;
  reference: number;
  estimatedBaseline: number;
  estimatedTwoStage: number;
  unpricedFirst: number;
  unpricedReference: number;
}

export function noCounts(): OpenCounts {
  return { bothPass: 0, lenient: 0, strict: 0, bothFail: 0 };
}

export function noTotals(): Totals {
  return {
    rows: 0,
    handled: 0,
    compared: noCounts(),
    independent: noCounts(),
    recorded: noCounts(),
    twoStage: noCounts(),
    repeatFloor: noCounts(),
    escalatedFloor: noCounts(),
    unauditable: 0,
    truth: noTruthTotals(),
    cost: {
      baseline: 0,
      first: 0,
      reference: 0,
      estimatedBaseline: 0,
      estimatedTwoStage: 0,
      unpricedFirst: 0,
      unpricedReference: 0,
    },
  };
}

function countPair(counts: OpenCounts, candidate: Verdict | null, reference: Verdict | null, rows: number): void {
  if (candidate === null || reference === null) return;
  if (candidate === "pass") counts[reference === "pass" ? "bothPass" : "lenient"] += rows;
  else counts[reference === "pass" ? "strict" : "bothFail"] += rows;
}

function addCost(cost: CostTotals, cell: Cell, costs: CellCosts, route: Route, sign: number): void {
  const rows = sign * cell.rows;
  const callsFirst = route !== "direct";
  // An audit that returned no verdict was still paid for.
  const callsReference =
    route !== "kept" || cell.audit !== null || (cell.decidedBy === "first" && cell.referenceBill !== null);
  cost.baseline += sign * (costs.baseline ?? 0);
  if (callsFirst) cost.first += sign * (costs.first ?? 0);
  if (callsReference) cost.reference += sign * (costs.reference ?? 0);
  if (callsFirst && costs.first === null) cost.unpricedFirst += rows;
  if (costs.baseline === null) cost.unpricedReference += rows;

  const hasBothBills = (!callsFirst || cell.firstBill !== null) && (!callsReference || cell.referenceBill !== null);
  const isBilled = (cell.combinedBill !== null || hasBothBills) && route === routeOf(cell, null);
  if (!isBilled) cost.estimatedTwoStage += rows;
  if (cell.baselineBill === null) cost.estimatedBaseline += rows;
}

/** Adds a cell's rows on the given route, or with a sign of −1 takes them out again. */
export function addCell(totals: Totals, cell: Cell, costs: CellCosts, route: Route, sign: 1 | -1 = 1): void {
  if (cell.step === "onlyReference") return;
  const rows = sign * cell.rows;
  totals.rows += rows;
  addCost(totals.cost, cell, costs, route, sign);
  addTruth(totals.truth, cell, route, rows);
  countPair(totals.recorded, cell.final, cell.reference, rows);
  if (cell.step === "comparable") {
    countPair(totals.twoStage, route === "kept" ? cell.first : cell.reference, cell.reference, rows);
    if (cell.decidedBy === "reference") countPair(totals.escalatedFloor, cell.final, cell.reference, rows);
  }
  if (route !== "kept") return;
  totals.handled += rows;
  if (cell.step === "unpaired" && cell.decidedBy === "reference") totals.unauditable += rows;
  if (!isCheckable(cell)) return;
  countPair(totals.compared, cell.first, checkOf(cell), rows);
  if (cell.independent) countPair(totals.independent, cell.first, checkOf(cell), rows);
  countPair(totals.repeatFloor, cell.repeat, cell.reference, rows);
}
